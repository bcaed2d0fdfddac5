"""Follows a sequencer's MIDI clock, to tell a note's place in the bar."""

import math
from collections.abc import Sequence

SYSEX, SONG_POSITION, CLOCK, START, CONTINUE, STOP = 0xF0, 0xF2, 0xF8, 0xFA, 0xFB, 0xFC
CLOCKS_PER_SEMIBREVE = 96
CLOCKS_PER_SONG_STEP = 6
REAL_TIME, NOTATION, SIGNATURE_NOW, SIGNATURE_NEXT_BAR = 0x7F, 0x03, 0x02, 0x42
ECHO = 0.002
"""A clock this soon after another is its copy: at 300 crotchets a minute they are 8 ms apart."""
LOST = 1.0
"""Seconds without a clock after which the place is unknown."""


class Clock:
    """Counts only after Start or Continue: many instruments send clock all day, with no bars."""

    def __init__(self) -> None:
        self._running = False
        self._next = 0
        """The next clock's place in the song."""
        self._bar, self._bars_from = CLOCKS_PER_SEMIBREVE, 0
        self._next_bar: int | None = None
        self._last, self._period = -math.inf, math.inf

    def beat(self, t: float) -> int | None:
        """The nearest clock's place in its bar."""
        if not self._running or (waited := t - self._last) > LOST:
            return None
        nearest = self._next - (waited < self._period / 2)
        return (nearest - self._bars_from) % self._bar

    def feed(self, message: Sequence[int], t: float) -> None:
        """Take a system message."""
        status = message[0]
        if status == CLOCK:
            if self._running and t - self._last >= ECHO:
                self._tick(t)
        elif status == START:
            if not (self._running and self._next == 1 and t - self._last < ECHO):
                self._running = True
                self._locate(0)
        elif status == CONTINUE:
            self._running = True
        elif status == STOP:
            self._running = False
        elif status == SONG_POSITION and len(message) == 3:
            self._locate(CLOCKS_PER_SONG_STEP * (message[2] << 7 | message[1]))
        elif status == SYSEX and len(message) > 8 and message[1] == REAL_TIME:
            self._time_signature(*message[3:8])

    def _tick(self, t: float) -> None:
        if self._next_bar and (self._next - self._bars_from) % self._bar == 0:
            self._bar, self._bars_from, self._next_bar = self._next_bar, self._next, None
        self._next += 1
        self._last, self._period = t, t - self._last

    def _locate(self, place: int) -> None:
        self._next, self._last = place, -math.inf
        if place < self._bars_from:
            self._bars_from = 0

    def _time_signature(self, family: int, kind: int, _size: int, beats: int, power: int) -> None:
        if family != NOTATION or not 0 <= power < 128:
            return
        bar = CLOCKS_PER_SEMIBREVE * beats >> power
        if bar > 0 and kind == SIGNATURE_NEXT_BAR:
            self._next_bar = bar
        elif bar > 0 and kind == SIGNATURE_NOW and bar != self._bar:
            self._bar, self._bars_from, self._next_bar = bar, self._next, None
