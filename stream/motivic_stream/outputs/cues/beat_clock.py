"""MIDI clock from the tracked beat. No port, and no clock of its own.

A phase-locked loop: `beat` events only say where the beats should fall, and the ticks get there by
bending their pace a little at a time. So none is ever added, left out or moved by a jump.

  stopped --a sure beat--> counting in --the bar's end, or `COUNT_IN` sure beats--> Start, running
  counting in, running --no beat for `stop_after`--> Stop, stopped

Ticks already flow during the count-in, so that a looper knows the tempo by Start.
"""

import math
from collections.abc import Iterator
from typing import Literal

from motivic import Event, events
from motivic.midi import CLOCK, CLOCKS_PER_CROTCHET, START, STOP
from motivic_stream.outputs.cues.midi import Message
from motivic_stream.outputs.cues.settings import ClockSettings

SURE = 0.5
"""The confidence from which a beat is followed. Any other only keeps the clock going."""
BAR, COUNT_IN = 4, 8
"""In beats."""
CATCH_UP = 2.0
"""Beats over which a lead or a lag is made good."""
MOST_BEND = 0.08
"""The share by which the pace may differ from the player's to do so."""
MOST_CHANGE = 0.003
"""The share by which a tick may be longer or shorter than the one before."""
IN_STEP = 0.05
"""The share of a beat within which the clock must be, in phase and in period, to send Start."""


class BeatClock:
    def __init__(self, settings: ClockSettings) -> None:
        self._settings = settings
        self._state: Literal["stopped", "counting in", "running"] = "stopped"
        self._source = settings.source
        self._period, self._next_beat = 0.0, 0.0
        """The player's."""
        self._tick, self._due, self._interval = 0, 0.0, 0.0
        """The next tick's place in its beat and its time, and the seconds between ticks."""
        self._sure_beats, self._may_start, self._stop_at = 0, False, 0.0
        self.deadline = math.inf

    def hear(self, event: Event, now: float) -> Iterator[Message]:
        if self._source in (None, event.source):
            if isinstance(event, events.Beat):
                self._follow(event, now)
            elif isinstance(event, events.Summary):
                yield from self.closing()

    def advance(self, now: float) -> Iterator[Message]:
        if now < self.deadline:
            return
        if now >= self._stop_at:
            yield from self.closing()
            return
        yield (CLOCK,)
        self._tick, self._due = (self._tick + 1) % CLOCKS_PER_CROTCHET, self._due + self._interval
        period, lag = self._aim()
        if self._tick == 0 and self._state == "counting in" and self._may_start:
            drift = abs(self._interval * CLOCKS_PER_CROTCHET / period - 1)
            if max(abs(lag), drift) < IN_STEP:
                self._state = "running"
                yield (START,)  # The next tick is the first of the song.
        wanted = period / CLOCKS_PER_CROTCHET * (1 - _within(MOST_BEND, lag / CATCH_UP))
        self._interval *= 1 + _within(MOST_CHANGE, wanted / self._interval - 1)
        # After a stall the ticks that are owed all come, but not in a burst.
        self.deadline = max(self._due, now + self._interval / 2)

    def opening(self) -> list[Message]:
        """The other end has missed Start, or was left running by a kill."""
        self.closing()
        return [(STOP,)]

    def closing(self) -> list[Message]:
        was_running = self._state == "running"
        self._state, self._source, self.deadline = "stopped", self._settings.source, math.inf
        return [(STOP,)] if was_running else []

    def _follow(self, beat: events.Beat, now: float) -> None:
        is_sure, next_beat = beat.confidence >= SURE, now + beat.next - beat.t
        if self._state == "stopped":
            if not is_sure:
                return
            self._state, self._source, self._sure_beats = "counting in", beat.source, 0
            self._tick, self._interval = 0, 60 / beat.bpm / CLOCKS_PER_CROTCHET
            self._due = self.deadline = next_beat
        self._stop_at = next_beat + self._settings.stop_after
        self._sure_beats = self._sure_beats + 1 if is_sure else 0
        ends_bar = beat.number is not None and beat.number % BAR == 0
        self._may_start = is_sure and (ends_bar or self._sure_beats >= COUNT_IN)
        if is_sure:
            self._period, self._next_beat = 60 / beat.bpm, next_beat

    def _aim(self) -> tuple[float, float]:
        """The period to play at, and the share of it by which the clock is behind the player."""
        period = self._period
        if self._state == "running":
            # The tracker may go over to quavers or minims, while the music keeps its tempo.
            period *= 2 ** round(math.log2(self._interval * CLOCKS_PER_CROTCHET / period))
        own_beat = self._due - self._tick * period / CLOCKS_PER_CROTCHET
        lag = math.remainder(own_beat - self._next_beat, min(period, self._period))
        return period, lag / period


def _within(limit: float, value: float) -> float:
    return min(max(value, -limit), limit)
