"""What a live source feeds, and what is let in."""

from collections import Counter
from collections.abc import Sequence
from typing import Protocol

from motivic import midi
from motivic_stream.midi.messages import KIND_BITS
from motivic_stream.mqtt.forwarding import MAX_MESSAGE_BYTES
from motivic_stream.state import Input

UNUSED = frozenset([midi.TIME_CODE, midi.ACTIVE_SENSING, *range(midi.NOTE_OFF)])
VITAL_CONTROLLERS = frozenset(
    [
        midi.SUSTAIN,
        midi.SOSTENUTO,
        midi.DATA_ENTRY,
        midi.DATA_ENTRY_FINE,
        *midi.PARAMETER_NUMBERS,
        *midi.CHANNEL_MODES,
    ]
)
"""Pedals, MPE's configuration, and All Notes Off with its kin."""


class Sink(Protocol):
    dropped: Counter[str]

    def feed(self, message: Sequence[int], t: float, arrived: float) -> None: ...

    def set_input(self, state: Input) -> None: ...


class Gate:
    """Lets in so many messages in each second. Bends, pressure, knobs and clock have an allowance
    of their own, so that a flood of them never costs a note."""

    def __init__(self, rate: int, dropped: Counter[str]) -> None:
        self._rate, self._ends, self._dropped = rate, 0.0, dropped
        self._left = {True: 0, False: 0}
        # Made now, since the loop may be reading the counts when a thread first adds to one.
        dropped.update(input_rate=0, long_sysex=0)

    def admits(self, message: Sequence[int], now: float) -> bool:
        if not message or message[0] in UNUSED:
            return False
        if len(message) > MAX_MESSAGE_BYTES:
            self._dropped["long_sysex"] += 1
            return False
        if now >= self._ends:
            self._ends, self._left = now + 1, {True: self._rate, False: self._rate}
        kind = message[0] & KIND_BITS
        vital = kind in (midi.NOTE_OFF, midi.NOTE_ON) or (
            kind == midi.CONTROLLER and len(message) > 1 and message[1] in VITAL_CONTROLLERS
        )
        self._left[vital] -= 1
        if self._left[vital] < 0:
            self._dropped["input_rate"] += 1
        return self._left[vital] >= 0
