"""One file's events, arranged for the reports."""

from collections import Counter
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
    """Events name a note by onset and pitch alone, which players in unison share."""

    def __init__(self, said: list[Event]) -> None:
        """`said` ends with the summary."""
        summary = said[-1]
        assert isinstance(summary, events.Summary)
        self.events, self.summary = said, summary
        self.channels: set[int] = set()
        self.duration = 0.0
        self._notes: dict[NoteName, list[events.Note]] = {}
        self._endings: dict[tuple[int, NoteName], events.Motive] = {}
        self._announced: dict[int, events.Motive] = {}
        for event in said:
            if type(event) is events.Note:
                self._notes.setdefault((event.onset, event.pitch), []).append(event)
                self.channels.add(event.channel)
            elif type(event) is events.Release:
                self.duration = event.t
            elif type(event) is events.Motive and event.phase in ("discovered", "completed"):
                self._endings[event.id, event.notes[0]] = event
                self._announced.setdefault(event.id, event)

    def hearings(self, motive: RankedMotive) -> Iterator[Hearing]:
        for notes in sorted(motive.occurrences):
            if event := self._endings.get((motive.id, notes[0])):
                yield Hearing(notes, event.channel, event.variation)
            else:
                yield Hearing(notes, self._player_of(motive.id, notes), None)

    def _player_of(self, id: int, notes: Occurrence) -> int:
        """The channel that announced the motive, if it has a like part here; else the busiest.

        A section lists its accompaniment too, in which the drums would outnumber the tune.
        """
        players = self._players(notes)
        if event := self._announced.get(id):
            channel = event.channel
            if 2 * players[channel] > self._players(event.notes)[channel]:
                return channel
        return players.most_common(1)[0][0]

    def _players(self, notes: Occurrence) -> Counter[int]:
        return Counter(note.channel for name in notes for note in self._notes[name])

    def tune(self, hearing: Hearing) -> Occurrence:
        """The notes of its leading line, since a repeated section lists its accompaniment too."""
        lines = {
            name: note.line
            for name in hearing.notes
            for note in self._notes[name]
            if note.channel == hearing.channel and note.line is not None
        }
        lead = min(lines.values(), default=None)
        return tuple(name for name, line in lines.items() if line == lead) or hearing.notes

    def phrases(self) -> dict[tuple[int, int], list[list[events.Note]]]:
        """For each channel and line, its notes, cut at the summary's boundaries."""
        kept = set(self.summary.boundaries)
        starts: set[tuple[int, int | None, NoteName]] = set()
        for event in self.events:
            if type(event) is events.Boundary and event.level == "phrase":
                starts.add((event.channel, event.line, (event.onset, event.pitch)))
            elif type(event) is events.Revision:
                starts.update((event.channel, event.line, name) for name in event.added)
        found: dict[tuple[int, int], list[list[events.Note]]] = {}
        for note in self.events:
            if type(note) is events.Note and note.line is not None:
                player, name = (note.channel, note.line), (note.onset, note.pitch)
                if name in kept and (*player, name) in starts:
                    found.setdefault(player, []).append([])
                if player in found:
                    found[player][-1].append(note)
        return dict(sorted(found.items()))
