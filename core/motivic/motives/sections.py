"""All the recent notes of a source, accompaniment too, from which a section is listed."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from operator import attrgetter

from motivic.note import Note

CHORD = 0.04
"""Notes that start within this many seconds of an edge are inside it."""
SIZE = 8192
MOST_CHORDS_BACK = 64
CHORD_WORTH = 0.05
"""How much cut a section's start would give up to take in one more chord."""
ONSET = attrgetter("onset")


class Texture:
    def __init__(
        self,
    ) -> None:
        self._notes: list[Note] = []

    def hear(self, note: Note) -> None:
        self._notes.append(note)
        if len(self._notes) > SIZE + 64:
            del self._notes[:64]

    def around(self, line: Sequence[Note]) -> list[Note]:
        """Every note in the span of these, or just these if the span is no longer known."""
        notes, start, end = self._notes, line[0].onset - CHORD, line[-1].onset + CHORD
        # The notes of a chord arrive in no fixed order, so look a little further on each side.
        first = bisect_left(notes, start - 2 * CHORD, key=ONSET)
        last = bisect_left(notes, end + 2 * CHORD, key=ONSET)
        found = [note for note in notes[first:last] if start <= note.onset <= end]
        return sorted(found, key=ONSET) if len(found) >= len(line) else list(line)

    def likeness(self, a: Sequence[Note], b: Sequence[Note]) -> float:
        """The share of the pitches that sound against one occurrence that do against the other."""
        first, second = (
            Counter([n.pitch - (0 if n.drum else line[0].pitch) for n in self.around(line)])
            - Counter([n.pitch - (0 if n.drum else line[0].pitch) for n in line])
            for line in (a, b)
        )
        return 2 * (first & second).total() / (first.total() + second.total() or 1)

    def true_starts(self, present: Sequence[Note], earlier: Sequence[Note]) -> tuple[float, float]:
        """When two occurrences of a section began, by all that sounded and not by one line.

        The melody is not always chosen alike both times, so its repeat may be noticed late. This
        goes back chord by chord while they agree, and then on to the first that follows a break.
        """
        shift = present[0].pitch - earlier[0].pitch
        best = present[0].onset, earlier[0].onset
        pairs = zip(self._chords_before(best[0]), self._chords_before(best[1]), strict=False)
        cuts = [(present[0].cut + earlier[0].cut, *best)]
        for now, then in islice(pairs, MOST_CHORDS_BACK):
            agree = {n.pitch - shift * (not n.drum) for n in now} == {n.pitch for n in then}
            if not agree or now[-1].onset <= earlier[-1].onset + CHORD:
                break
            cut = max(n.cut for n in now) + max(n.cut for n in then)
            cuts.append((cut + CHORD_WORTH * len(cuts), now[-1].onset, then[-1].onset))
        return max(cuts)[1:]

    def _chords_before(self, onset: float) -> Iterator[list[Note]]:
        """The latest first."""
        chord: list[Note] = []
        for i in reversed(range(bisect_left(self._notes, onset - CHORD, key=ONSET))):
            if chord and self._notes[i].onset < chord[0].onset - CHORD:
                yield chord
                chord = []
            chord.append(self._notes[i])
        if chord:
            yield chord
