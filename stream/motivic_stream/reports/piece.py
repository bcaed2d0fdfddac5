"""One file's events, arranged for the reports."""

from bisect import bisect_right
from typing import NamedTuple

from motivic import Event, events
from motivic.events import NoteName, Occurrence, RankedMotive, Variation
from motivic.tonality import Tonality
from motivic_stream.wording import letters, note_names, tonality

KEY_DELAY = 3.0
"""Seconds by which a `key` event is taken to lag the music."""


class Hearing(NamedTuple):
    """One occurrence of a motive."""

    notes: Occurrence
    channel: int
    variation: Variation

    @property
    def start(self) -> float:
        return self.notes[0][0]


class Part(NamedTuple):
    """One statement of a section."""

    start: float
    title: str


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
        for event in said:
            if type(event) is events.Note:
                self._notes.setdefault((event.onset, event.pitch), []).append(event)
                self.channels.add(event.channel)
            elif type(event) is events.Release:
                self.duration = event.t
        self.keys = [event for event in said if type(event) is events.Key]

    def key_at(self, t: float) -> Tonality:
        """The first key stands for the time before it too."""
        number = bisect_right(self.keys, t + KEY_DELAY, key=lambda key: key.t)
        return tonality(self.keys[max(0, number - 1)] if self.keys else None)

    def spell(self, notes: Occurrence, channel: int, t: float, limit: int) -> str:
        """Their names in the key at that time or, if they are a drum's, their pads."""
        drum = any(
            n.drum for name in notes[:1] for n in self._notes.get(name, ()) if n.channel == channel
        )
        return note_names([pitch for _, pitch in notes], self.key_at(t), drum, limit)

    def form(self) -> list[Part]:
        """The statements of its sections, with hindsight, lettered as they first come."""
        by_start: dict[float, events.Section] = {}
        told: set[int] = set()
        for event in self.events:
            if type(event) is events.Section:
                if event.earlier is not None and event.id not in told:  # it divides an earlier one
                    by_start[event.earlier] = event
                by_start[event.since] = event
                told.add(event.id)
        titles: dict[int, str] = {}
        return [
            Part(start, titles.setdefault(section.id, section.name or letters(len(titles))))
            for start, section in sorted(by_start.items())
        ]

    def hearings(self, motive: RankedMotive) -> list[Hearing]:
        pairs = zip(motive.occurrences, motive.hearings, strict=True)
        found = [Hearing(notes, how.channel, how.variation) for notes, how in pairs]
        return sorted(found, key=lambda hearing: hearing.start)

    def tune(self, motive: RankedMotive, hearing: Hearing) -> Occurrence:
        """Its notes or, since a section lists its accompaniment too, those of its leading line."""
        if not motive.section:
            return hearing.notes
        lines = {
            name: note.line
            for name in hearing.notes
            for note in self._notes[name]
            if note.channel == hearing.channel and note.line is not None
        }
        lead = min(lines.values(), default=None)
        return tuple(name for name, line in lines.items() if line == lead) or hearing.notes

    def phrases(self) -> dict[tuple[int, int], list[list[events.Note]]]:
        """For each channel and line, its notes, cut at its boundaries as revised."""
        starts: set[tuple[int, int | None, NoteName]] = set()
        for event in self.events:
            if type(event) is events.Boundary and event.level == "phrase":
                starts.add((event.channel, event.line, (event.onset, event.pitch)))
            elif type(event) is events.Revision:
                starts.update((event.channel, event.line, name) for name in event.added)
                starts -= {(event.channel, event.line, name) for name in event.removed}
        found: dict[tuple[int, int], list[list[events.Note]]] = {}
        for note in self.events:
            if type(note) is events.Note and note.line is not None:
                player, name = (note.channel, note.line), (note.onset, note.pitch)
                if (*player, name) in starts:
                    found.setdefault(player, []).append([])
                if player in found:
                    found[player][-1].append(note)
        return dict(sorted(found.items()))
