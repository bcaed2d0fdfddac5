"""The MIDI output that carries cues or clock to a DAW, a lighting desk or a looper."""

import asyncio
import math
from collections.abc import Iterable, Sequence
from typing import Protocol, Self

from motivic import Event
from motivic_stream.midi.outlet import Outlet
from motivic_stream.midi.settings import Backend
from motivic_stream.outputs import Output

type Message = tuple[int, ...]

NAME = "Motivic cues"


class Sender(Protocol):
    """Turns events and the passing of time into messages."""

    @property
    def deadline(self) -> float:
        """When `advance` next has something to send."""

    def hear(self, event: Event, now: float) -> Iterable[Message]: ...

    def advance(self, now: float) -> Iterable[Message]: ...

    def opening(self) -> Iterable[Message]:
        """What puts the other end at rest, whatever state it was left in."""

    def closing(self) -> Iterable[Message]:
        """What ends all that is on."""


class MidiOut(Output):
    """What is due while its port is away is dropped."""

    def __init__(self, port: str, senders: Sequence[Sender], backend: Backend = "auto") -> None:
        """The `port` "" is a virtual one."""
        super().__init__()
        self._senders, self._outlet = senders, Outlet(NAME, "MIDI cues", backend)
        self._open = self._outlet.open(port, self._put_at_rest)
        self._timer: asyncio.TimerHandle | None = None

    async def __aenter__(self) -> Self:
        self._loop = asyncio.get_running_loop()
        await self._open.__aenter__()
        return self

    async def __aexit__(self, *error: object) -> None:
        if self._timer:
            self._timer.cancel()
        for sender in self._senders:
            self._play(sender.closing())
        await self._open.__aexit__(None, None, None)

    def send(self, events: Sequence[Event]) -> None:
        now = self._loop.time()
        for event in events:
            for sender in self._senders:
                self._play(sender.hear(event, now))
        self._set_timer()

    def _set_timer(self) -> None:
        deadline = min(sender.deadline for sender in self._senders)
        if deadline < (self._timer.when() if self._timer else math.inf):
            if self._timer:
                self._timer.cancel()
            self._timer = self._loop.call_at(deadline, self._advance, deadline)

    def _advance(self, deadline: float) -> None:
        self._timer, now = None, max(deadline, self._loop.time())
        for sender in self._senders:
            self._play(sender.advance(now))
        self._set_timer()

    def _put_at_rest(self) -> None:
        for sender in self._senders:
            self._play(sender.opening())

    def _play(self, messages: Iterable[Message]) -> None:
        for message in messages:
            if not self._outlet.send(message):
                self.dropped["midi_cues_unsent"] += 1
