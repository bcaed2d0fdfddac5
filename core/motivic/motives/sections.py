"""All the recent notes of a source, accompaniment too, from which a section is listed."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from operator import attrgetter

from motivic.note import Note

CHORD = 0.04
"""Notes that start within this many seconds of an edge are inside it."""
SIZE = 8192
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
