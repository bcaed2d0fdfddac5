"""Goes through a take with the cues that it had live. All other events are analysed again."""

import math
from collections import deque
from collections.abc import Sequence
from typing import override

from msgspec.structs import replace

from motivic import Analyzer, Collector, Event, events
from motivic.catalog import Catalog
from motivic.commands import Command, Name, Reset, Sensitivity
from motivic_stream.state.catalogs import after_cue
from motivic_stream.storage.growing_midi import TICKS_PER_SECOND
from motivic_stream.storage.take_log import Cue
from motivic_stream.storage.takes import Take, with_notes

SLACK = 3 / TICKS_PER_SECOND
"""A cue waits so long for the events of its own moment, whose times were rounded otherwise."""
BEYOND_CUES = Reset, Sensitivity
"""The commands that bear on what is analysed again. The cues show what the others did."""


class Review(Analyzer):
    def __init__(self, take: Take, *, source: str, run: str) -> None:
        super().__init__(take.config, source=source, run=run, collector=_LiveSummary(take))
        self._live_cues = deque(take.cues)
        self._live_commands = deque(c for c in take.commands if isinstance(c.command, BEYOND_CUES))
        self._live_catalog, self._live_revision = Catalog(), 0
        self._live_section: events.Section | None = None
        self._live_seq, self._latest = 0, 0.0

    @property
    @override
    def catalog_revision(self) -> int:
        return self._live_revision

    @property
    @override
    def section(self) -> events.Section | None:
        return self._live_section

    @override
    def catalog(self) -> Catalog:
        """What the take's cues have told of so far."""
        return self._live_catalog

    @override
    def feed(self, message: Sequence[int], t: float) -> list[Event]:
        return self._with_cues(self._obey_until(t) + super().feed(message, t), t)

    @override
    def advance(self, t: float) -> list[Event]:
        return self._with_cues(self._obey_until(t) + super().advance(t), t)

    @override
    def release_all(self, t: float) -> list[Event]:
        return self._with_cues(self._obey_until(t) + super().release_all(t), t)

    @override
    def next_deadline(self) -> float | None:
        own = super().next_deadline()
        deadline = min(
            math.inf if own is None else own,
            self._live_cues[0].t + SLACK if self._live_cues else math.inf,
            self._live_commands[0].t if self._live_commands else math.inf,
        )
        return None if deadline == math.inf else deadline

    @override
    def finish(self) -> list[Event]:
        *analysed, summary = self._obey_until(math.inf) + super().finish()
        return [
            *self._with_cues(analysed, math.inf),
            self._stamp(summary, max(summary.t, self._latest)),
        ]

    @override
    def obey(self, command: Command, t: float) -> list[Event]:
        raise ValueError("a take has the cues that it had live; to change them, give --afresh")

    def _obey_until(self, t: float) -> list[Event]:
        analysed = []
        while self._live_commands and self._live_commands[0].t <= t:
            when, command = self._live_commands.popleft()
            analysed += super().obey(command, when)
        return analysed

    def _with_cues(self, analysed: list[Event], until: float) -> list[Event]:
        """Where the analysis has a cue of the same kind and time, the live one takes its place."""
        cues, sent = self._live_cues, []
        for event in analysed:
            sent += self._cues_until(event.t)
            if not isinstance(event, Cue):
                sent.append(self._stamp(event, event.t))
            elif cues and type(cues[0]) is type(event) and cues[0].t < event.t + SLACK:
                sent.append(self._stamp(cues.popleft(), event.t))
        return sent + self._cues_until(until)

    def _cues_until(self, t: float) -> list[Event]:
        sent = []
        while self._live_cues and self._live_cues[0].t + SLACK <= t:
            cue = self._live_cues.popleft()
            sent.append(self._stamp(cue, max(cue.t, self._latest)))
        return sent

    def _stamp(self, event: Event, t: float) -> Event:
        self._latest = max(self._latest, t)
        event = replace(event, source=self.source, run=self.run, seq=self._live_seq, t=t)
        self._live_seq += 1
        if (catalog := after_cue(self._live_catalog, event)) is not self._live_catalog:
            self._live_catalog, self._live_revision = catalog, self._live_revision + 1
        if type(event) is events.Section:
            self._live_section = event
        return event


class _LiveSummary(Collector):
    """Has the motives that were found live, each under the last name that it was given."""

    def __init__(self, take: Take) -> None:
        super().__init__()
        self._take = take
        self._heard: dict[tuple[int, int], events.NoteName] = {}
        """Each note, by its tick and pitch."""

    @override
    def add(self, event: Event) -> None:
        if type(event) is events.Note:
            tick = round(event.onset * TICKS_PER_SECOND)
            self._heard[tick, event.pitch] = event.onset, event.pitch
        if not isinstance(event, Cue):
            super().add(event)

    @override
    def summary(self, t: float, notes_read: int, last_onset: float | None) -> events.Summary:
        namings = {
            command.id: (when, command.name)
            for when, command in self._take.commands
            if isinstance(command, Name) and command.of == "motive"
        }
        for event in self._take.found:
            if isinstance(event, events.Forgotten):
                super().add(event)
            elif (heard := with_notes(event, self._own)).notes:
                when, name = namings.get(event.id, (-math.inf, None))
                super().add(replace(heard, name=name) if when >= event.t else heard)
        return super().summary(t, notes_read, last_onset)

    def _own(self, notes: events.Occurrence) -> events.Occurrence:
        """Reports look up each note of the summary, so it has none but the take's own."""
        places = [(round(onset * TICKS_PER_SECOND), pitch) for onset, pitch in notes]
        found = [self._heard.get((tick, p)) or self._heard.get((tick + 1, p)) for tick, p in places]
        return tuple(filter(None, found))
