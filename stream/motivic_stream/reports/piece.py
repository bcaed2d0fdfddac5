"""One file's events, arranged for the reports."""

from collections.abc import Iterator
from typing import NamedTuple

from motivic import Event, events
from motivic.events import NoteName, Occurrence, RankedMotive, Variation


class Hearing(NamedTuple):
    """One occurrence of a motive. Those before its discovery have no `variation`."""

    notes: Occurrence
    channel: int
    variation: Variation | None

    @property
    def start(self) -> float:
        return self.notes[0][0]


class Piece:
    def __init__(self, said: list[Event]) -> None:
        """`said` ends with the summary."""
        summary = said[-1]
        assert isinstance(summary, events.Summary)
        self.events, self.summary = said, summary
        self.notes: dict[NoteName, events.Note] = {}
        self.channels: set[int] = set()
        self.duration = 0.0
        self._variations: dict[tuple[int, NoteName], Variation] = {}
        for event in said:
            if type(event) is events.Note:
                self.notes.setdefault((event.onset, event.pitch), event)
                self.channels.add(event.channel)
            elif type(event) is events.Release:
                self.duration = event.t
            elif type(event) is events.Motive and event.phase in ("discovered", "completed"):
                self._variations[event.id, event.notes[0]] = event.variation

    def hearings(self, motive: RankedMotive) -> Iterator[Hearing]:
        for notes in sorted(motive.occurrences):
            variation = self._variations.get((motive.id, notes[0]))
            yield Hearing(notes, self.notes[notes[0]].channel, variation)

    def tune(self, hearing: Hearing) -> Occurrence:
        """The notes of its leading line, since a repeated section lists its accompaniment too."""
        played = [self.notes[name] for name in hearing.notes]
        lines = [note.line for note in played if note.line is not None]
        if len(set(lines)) == 1 and len(lines) == len(played):
            return hearing.notes
        lead = min(lines, default=None)
        channel = next(note.channel for note in played if note.line == lead)
        return tuple((n.onset, n.pitch) for n in played if (n.channel, n.line) == (channel, lead))
