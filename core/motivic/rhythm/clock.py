"""Follows a sequencer's MIDI clock: announces its beats, and tells a note's place in the bar.

After Start, in 4/4, the first clock is beat 1 and the 25th is beat 2. A note with the 37th has the
place 36: half a beat after beat 2.
"""

import math
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from motivic import events
from motivic.midi import CLOCK, CLOCKS_PER_CROTCHET, CONTINUE, SONG_POSITION, START, STOP, SYSEX
from motivic.stage import Stage

CLOCKS_PER_SEMIBREVE = 4 * CLOCKS_PER_CROTCHET
CLOCKS_PER_SONG_STEP = 6
REAL_TIME, NOTATION, SIGNATURE_NOW, SIGNATURE_NEXT_BAR = 0x7F, 0x03, 0x02, 0x42
ECHO_SECONDS = 0.002
"""A clock this soon after another is its copy: at 300 crotchets a minute they are 8 ms apart."""
LOST_SECONDS = 1.0
"""After so long without a clock, the place is unknown."""
ON_BEAT_CLOCKS = 2
"""A note this near to a beat is on it."""
FIRST_PERIOD_SECONDS = 0.5 / CLOCKS_PER_CROTCHET
"""MIDI's default tempo, for a beat that comes before any two clocks have been timed."""


class Metre(NamedTuple):
    """Lengths, in clocks."""

    bar: int
    beat: int


class Clock(Stage):
    """Counts only after Start or Continue: many instruments send clock all day, with no bars."""

    def __init__(self, emit: events.Emit) -> None:
        self._emit = emit
        self.beat: events.Beat | None = None
        """The latest, while it runs."""
        self.last_beat = -math.inf
        self._running = False
        self._position = 0
        """The next clock's place in the song."""
        self._metre, self._bars_from = Metre(CLOCKS_PER_SEMIBREVE, CLOCKS_PER_CROTCHET), 0
        self._next_metre: Metre | None = None
        self._times: deque[float] = deque(maxlen=CLOCKS_PER_CROTCHET + 1)
        """Of the latest clocks. One alone is too uneven to give the tempo."""
        self._period = FIRST_PERIOD_SECONDS

    def runs(self, t: float) -> bool:
        return self._running and t - self._last_clock <= LOST_SECONDS

    def place(self, t: float) -> int | None:
        """The nearest clock's place in its bar, if the clock runs."""
        if not self.runs(t):
            return None
        nearest = self._position - 1 + min(1, round((t - self._last_clock) / self._period))
        return (nearest - self._bars_from) % self._metre.bar

    def is_on_beat(self, place: int) -> bool:
        return (place + ON_BEAT_CLOCKS) % self._metre.beat <= 2 * ON_BEAT_CLOCKS

    def fire(self, t: float) -> None:
        self.beat, self.deadline = None, math.inf

    def feed(self, message: Sequence[int], t: float) -> None:
        """Take a system message."""
        status = message[0]
        if status == CLOCK:
            if t - self._last_clock >= ECHO_SECONDS:
                self._measure_tempo(t)
                if self._running:
                    self._tick(t)
        elif status == START:
            if not (self._running and self._position == 1 and t - self._last_clock < ECHO_SECONDS):
                self._running = True
                self._locate(0)
        elif status == CONTINUE:
            self._running = True
        elif status == STOP:
            self._running, self.beat = False, None
        elif status == SONG_POSITION and len(message) == 3:
            self._locate(CLOCKS_PER_SONG_STEP * (message[2] << 7 | message[1]))
        elif status == SYSEX and len(message) > 8 and message[1] == REAL_TIME:
            self._time_signature(*message[3:8])

    @property
    def _last_clock(self) -> float:
        return self._times[-1] if self._times else -math.inf

    def _measure_tempo(self, t: float) -> None:
        times = self._times
        if t - self._last_clock > LOST_SECONDS:
            times.clear()
        times.append(t)
        if len(times) > 1:
            self._period = (t - times[0]) / (len(times) - 1)

    def _tick(self, t: float) -> None:
        if self._next_metre and (self._position - self._bars_from) % self._metre.bar == 0:
            self._change_metre(self._next_metre)
        beats, rest = divmod((self._position - self._bars_from) % self._metre.bar, self._metre.beat)
        self._position, self.deadline = self._position + 1, t + LOST_SECONDS
        if not rest:
            seconds, timed = self._period * self._metre.beat, len(self._times) > 1
            self.beat = events.Beat(
                t=t,
                number=beats + 1,
                bpm=round(60 / seconds, 1),
                next=round(t + seconds, 3),
                confidence=float(timed),
            )
            self.last_beat = t
            self._emit(self.beat)

    def _change_metre(self, metre: Metre) -> None:
        self._metre, self._bars_from, self._next_metre = metre, self._position, None

    def _locate(self, place: int) -> None:
        self._position = place
        if place < self._bars_from:
            self._bars_from = 0

    def _time_signature(self, family: int, kind: int, _size: int, beats: int, power: int) -> None:
        if family != NOTATION or not 0 <= power < 128:
            return
        bar = CLOCKS_PER_SEMIBREVE * beats >> power
        compound = beats > 3 and beats % 3 == 0
        metre = Metre(bar, max(1, (3 if compound else 1) * CLOCKS_PER_SEMIBREVE >> power))
        if bar > 0 and kind == SIGNATURE_NEXT_BAR:
            self._next_metre = metre
        elif bar > 0 and kind == SIGNATURE_NOW and metre != self._metre:
            self._change_metre(metre)
