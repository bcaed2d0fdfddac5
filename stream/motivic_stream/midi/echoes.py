"""Tells Motivic's own output from playing, when a thru port or a synthesizer sends it back.

An echo is the very message that was sent a moment ago. A player may happen to play just that, so
an input on which an output's latest notes did not come back is taken not to echo its notes.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice, takewhile
from time import perf_counter

from motivic.midi import CONTROLLER, NOTE_OFF, NOTE_ON, is_note_on
from motivic_stream.midi.messages import CHANNEL_BITS, KIND_BITS

LONGEST_ECHO = 0.25
REMEMBERED = 512
"""The messages of each output."""
EVIDENCE = 4
"""An input echoes if at least half of so many notes, the latest, came back on it."""


@dataclass(slots=True)
class Sent:
    message: tuple[int, ...]
    when: float
    echoed_at: set[EchoFilter] = field(default_factory=set)


_sent: dict[str, deque[Sent]] = {}
"""By output, the latest first. It is the whole process's, as its ports are."""


def expect_echo(message: Sequence[int], output: str = "") -> None:
    """Call it for a message that is about to be sent."""
    sent = Sent(tuple(message), perf_counter())
    _sent.setdefault(output, deque(maxlen=REMEMBERED)).appendleft(sent)


class EchoFilter:
    """For one input, in any one thread."""

    def __init__(self) -> None:
        self._on: set[tuple[int, int]] = set()
        """The keys and controllers that an echo has turned on, by status and number."""

    def is_echo(self, message: Sequence[int], now: float) -> bool:
        """An "off" is one only after its "on" was, so that a player's own note always ends."""
        if not _sent:
            return False
        if len(message) < 3 or message[0] & KIND_BITS not in (NOTE_OFF, NOTE_ON, CONTROLLER):
            return self._was_just_sent(tuple(message), now)
        is_note_off = message[0] < NOTE_ON
        switch = NOTE_ON | message[0] & CHANNEL_BITS if is_note_off else message[0], message[1]
        if is_note_off or not message[2]:
            was_on, self._on = switch in self._on, self._on - {switch}
            return was_on
        if is_echo := self._was_just_sent(tuple(message), now):
            self._on.add(switch)
        return is_echo

    def _was_just_sent(self, message: tuple[int, ...], now: float) -> bool:
        is_echo = False
        for sent in map(list, list(_sent.values())):  # copies, since the loop may be adding
            recent = takewhile(lambda each: now - each.when < LONGEST_ECHO, sent)
            if matches := [each for each in recent if each.message == message]:
                is_echo |= not is_note_on(message) or self._echoes(sent, now)
                for each in matches:
                    each.echoed_at.add(self)
        return is_echo

    def _echoes(self, sent: list[Sent], now: float) -> bool:
        """Whether this input echoes that output, which it is taken to until there is evidence."""
        notes = (each for each in sent if is_note_on(each.message))
        settled = (n for n in notes if self in n.echoed_at or now - n.when >= LONGEST_ECHO)
        echoed = [self in note.echoed_at for note in islice(settled, EVIDENCE)]
        return 2 * sum(echoed) >= len(echoed)
