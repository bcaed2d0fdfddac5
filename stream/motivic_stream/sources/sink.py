"""What a live source feeds, and the limit on how fast."""

from collections import Counter
from collections.abc import Sequence
from typing import Protocol

from motivic_stream.midi import codes
from motivic_stream.mqtt.payloads import MAX_MESSAGE_BYTES
from motivic_stream.state import Input

UNUSED = frozenset(
    [
        kind + channel
        for kind in (codes.KEY_PRESSURE, codes.PRESSURE, codes.BEND)
        for channel in range(16)
    ]
    + [codes.SYSEX, codes.TIME_CODE, codes.ACTIVE_SENSING, *range(0x80)]
)
REAL_TIME, NOTATION = 0x7F, 0x03
VITAL_CONTROLLERS = frozenset(
    [
        codes.SUSTAIN,
        codes.SOSTENUTO,
        codes.DATA_ENTRY,
        *codes.PARAMETER_NUMBERS,
        *codes.CHANNEL_MODES,
    ]
)
"""Pedals, MPE's configuration, and All Notes Off with its kin."""


def is_of_use(message: Sequence[int]) -> bool:
    """The rest is dropped at the door. Of system exclusive, only a time signature is of use."""
    if message[0] == codes.SYSEX and 4 < len(message) <= MAX_MESSAGE_BYTES:
        return message[1] == REAL_TIME and message[3] == NOTATION
    return message[0] not in UNUSED


class Sink(Protocol):
    dropped: Counter[str]

    def feed(self, message: Sequence[int], t: float, arrived: float) -> None: ...

    def set_input(self, state: Input) -> None: ...


class RateLimit:
    """So many messages in each second. Clock and knobs have their own, smaller allowance, so that
    a flood of them never costs a note."""

    def __init__(self, rate: int) -> None:
        self._rate, self._ends = rate, 0.0
        self._left = {True: 0, False: 0}

    def admits(self, message: Sequence[int], now: float) -> bool:
        if now >= self._ends:
            self._ends, self._left = now + 1, {True: self._rate, False: self._rate // 4}
        kind = message[0] & 0xF0
        vital = kind in (codes.NOTE_OFF, codes.NOTE_ON) or (
            kind == codes.CONTROLLER and len(message) > 1 and message[1] in VITAL_CONTROLLERS
        )
        self._left[vital] -= 1
        return self._left[vital] >= 0
