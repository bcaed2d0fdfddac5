"""Follows a sequencer's MIDI clock: announces its beats, and tells a note's place in the bar."""

import math
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from motivic import events
from motivic.stage import Stage

SYSEX, SONG_POSITION, CLOCK, START, CONTINUE, STOP = 0xF0, 0xF2, 0xF8, 0xFA, 0xFB, 0xFC
CLOCKS_PER_CROTCHET, CLOCKS_PER_SEMIBREVE = 24, 96
CLOCKS_PER_SONG_STEP = 6
REAL_TIME, NOTATION, SIGNATURE_NOW, SIGNATURE_NEXT_BAR = 0x7F, 0x03, 0x02, 0x42
ECHO = 0.002
"""A clock this soon after another is its copy: at 300 crotchets a minute they are 8 ms apart."""
LOST = 1.0
"""Seconds without a clock after which the place is unknown."""
NEAR = 2
"""Clocks within which a note is on the beat."""
FIRST_PERIOD = 0.5 / CLOCKS_PER_CROTCHET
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
        self._next = 0
        """The next clock's place in the song."""
        self._metre, self._bars_from = Metre(CLOCKS_PER_SEMIBREVE, CLOCKS_PER_CROTCHET), 0
        self._next_metre: Metre | None = None
        self._times: deque[float] = deque(maxlen=CLOCKS_PER_CROTCHET + 1)
        """Of the latest clocks. One alone is too uneven to give the tempo."""
        self._period = FIRST_PERIOD

    def runs(self, t: float) -> bool:
        return self._running and t - self._last <= LOST

    def place(self, t: float) -> int | None:
        """The nearest clock's place in its bar, if the clock runs."""
        if not self.runs(t):
            return None
        nearest = self._next - 1 + min(1, round((t - self._last) / self._period))
        return (nearest - self._bars_from) % self._metre.bar

    def is_on_beat(self, place: int) -> bool:
        return (place + NEAR) % self._metre.beat <= 2 * NEAR

    def fire(self, t: float) -> None:
        self.beat, self.deadline = None, math.inf

    def feed(self, message: Sequence[int], t: float) -> None:
        """Take a system message."""
        status = message[0]
        if status == CLOCK:
            if t - self._last >= ECHO:
                self._time(t)
                if self._running:
                    self._tick(t)
        elif status == START:
            if not (self._running and self._next == 1 and t - self._last < ECHO):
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
    def _last(self) -> float:
        return self._times[-1] if self._times else -math.inf

    def _time(self, t: float) -> None:
        times = self._times
        if t - self._last > LOST:
            times.clear()
        times.append(t)
        if len(times) > 1:
            self._period = (t - times[0]) / (len(times) - 1)

    def _tick(self, t: float) -> None:
        if self._next_metre and (self._next - self._bars_from) % self._metre.bar == 0:
            self._change(self._next_metre)
        beats, rest = divmod((self._next - self._bars_from) % self._metre.bar, self._metre.beat)
        self._next, self.deadline = self._next + 1, t + LOST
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

    def _change(self, metre: Metre) -> None:
        self._metre, self._bars_from, self._next_metre = metre, self._next, None

    def _locate(self, place: int) -> None:
        self._next = place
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
            self._change(metre)
