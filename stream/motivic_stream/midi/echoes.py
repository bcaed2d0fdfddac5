"""Knows Motivic's own messages when they come back: by a loop, a MIDI thru or a DAW."""

import math
from collections.abc import Sequence
from time import perf_counter

from motivic_stream.midi.codes import CONTROLLER, NOTE_OFF, NOTE_ON

LONGEST_ECHO = 0.25
"""Seconds within which the very message that was sent is taken for its echo."""

_sent: dict[tuple[int, ...], float] = {}
"""When each was last sent, on any port of this process."""


def expect_echo(message: Sequence[int]) -> None:
    """Call this just before sending it."""
    _sent[tuple(message)] = perf_counter()


class EchoFilter:
    """For one input. It takes an "off" only after its "on", or a player's own note might hang."""

    def __init__(self) -> None:
        self._on: set[tuple[int, int]] = set()

    def is_echo(self, message: Sequence[int], now: float) -> bool:
        if not _sent:
            return False
        just_sent = now - _sent.get(tuple(message), -math.inf) < LONGEST_ECHO
        kind, channel = message[0] & 0xF0, message[0] & 0xF
        if kind not in (NOTE_OFF, NOTE_ON, CONTROLLER) or len(message) < 3:
            return just_sent
        switch = max(kind, NOTE_ON) | channel, message[1]
        if kind == NOTE_OFF or not message[2]:
            was_on = switch in self._on
            self._on.discard(switch)
            return was_on
        if just_sent:
            self._on.add(switch)
        return just_sent
