"""One file's events, arranged for the reports."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from motivic import Event, events
from motivic.events import NoteName, Occurrence, RankedMotive, Variation
from motivic.tonality import Tonality
from motivic_stream.state.form import FormSoFar
from motivic_stream.text import printable
from motivic_stream.wording import changes, note_names, section_title, tonality

KEY_DELAY = 3.0
"""Seconds by which a `key` event is taken to lag the music."""
SURE_BEAT = 0.5
"""The confidence from which a beat counts."""
OPENING_NOTES = 8


class Appearance(NamedTuple):
    """One occurrence of a motive, with who played it and how."""

    notes: Occurrence
    channel: int
    variation: Variation

    @property
    def start(self) -> float:
        return self.notes[0][0]


class Statement(NamedTuple):
    """One statement of a section."""

    start: float
    id: int
    name: str | None

    @property
    def title(self) -> str:
        return section_title(self.id, self.name)


class Analysis:
    """Events name a note by onset and pitch alone, which players in unison share."""

    def __init__(self, heard: list[Event], names: Mapping[int, str] = frozendict()) -> None:
        """`heard` ends with the summary, and `names` are the file's for its channels."""
        summary = heard[-1]
        assert isinstance(summary, events.Summary)
        self.events, self.summary = heard, summary
        is_drum: dict[int, bool] = {}
        self.duration = 0.0
        self._notes: dict[NoteName, list[events.Note]] = {}
        for event in heard:
            if type(event) is events.Note:
                self._notes.setdefault((event.onset, event.pitch), []).append(event)
                is_drum[event.channel] = event.drum
            elif type(event) is events.Release:
                self.duration = event.t
        self.keys = [event for event in heard if type(event) is events.Key]
        self.instruments = _instruments(is_drum, names)
        """The name of each channel that is heard; no two are the same."""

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

    def form(self) -> list[Statement]:
        """The statements of its sections, with hindsight."""
        form = FormSoFar()
        for event in self.events:
            if type(event) is events.Section:
                form.add(event)
        return [Statement(start, each.id, each.name) for start, each in form.statements()]

    def appearances(self, motive: RankedMotive) -> list[Appearance]:
        pairs = zip(motive.occurrences, motive.hearings, strict=True)
        found = [Appearance(notes, how.channel, how.variation) for notes, how in pairs]
        return sorted(found, key=lambda appearance: appearance.start)

    def tune(self, motive: RankedMotive, appearance: Appearance) -> Occurrence:
        """Its notes or, since a section lists its accompaniment too, those of its leading line."""
        if not motive.section:
            return appearance.notes
        lines = {
            name: note.line
            for name in appearance.notes
            for note in self._notes[name]
            if note.channel == appearance.channel and note.line is not None
        }
        lead = min(lines.values(), default=None)
        return tuple(name for name, line in lines.items() if line == lead) or appearance.notes

    def opening(self, motive: RankedMotive, appearance: Appearance) -> str:
        """The names of an occurrence's first notes."""
        return self.spell(
            self.tune(motive, appearance), appearance.channel, appearance.start, OPENING_NOTES
        )

    def remarks(self, appearance: Appearance) -> str:
        """Who plays an occurrence, and how it differs from the first."""
        return ", ".join(
            filter(None, [self.player(appearance.channel), changes(appearance.variation)])
        )

    def player(self, channel: int) -> str:
        """Its instrument's name, or nothing if it plays alone."""
        return self.instruments[channel] if len(self.instruments) > 1 else ""

    @cached_property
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


def _instruments(is_drum: dict[int, bool], given: Mapping[int, str]) -> dict[int, str]:
    if len(is_drum) == 1:  # all the file's channels may have been heard as one player
        given = dict.fromkeys(is_drum, " / ".join(dict.fromkeys(given.values())))
    names = {
        channel: given.get(channel) or ("Drums" if drum else f"Channel {channel}")
        for channel, drum in sorted(is_drum.items())
    }
    bearers = Counter(names.values())
    return {
        channel: printable(name) + f" (channel {channel})" * (bearers[name] > 1)
        for channel, name in names.items()
    }
