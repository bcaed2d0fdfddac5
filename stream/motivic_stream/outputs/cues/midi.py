"""The MIDI output that carries cues or clock to a DAW, a lighting desk or a looper."""

import asyncio
import logging
import math
from collections.abc import Iterable, Sequence
from typing import Protocol, Self

from motivic import Event
from motivic.rhythm.clock import CLOCK
from motivic_stream.complaints import Complaints
from motivic_stream.errors import MotivicError
from motivic_stream.midi.echoes import expect_echo
from motivic_stream.midi.names import choices, find_port
from motivic_stream.midi.settings import Backend
from motivic_stream.midi.system import MidiSystem
from motivic_stream.outputs import Output

log = logging.getLogger(__name__)

type Message = tuple[int, ...]

NAME = "Motivic cues"
SCAN_PERIOD = 0.5
DRAIN = 0.1
"""Seconds that the port stays open after the last message, which the driver may still hold."""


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
    """Waits for its port, and opens it again after an unplug. What is due meanwhile is dropped."""

    def __init__(self, port: str, senders: Sequence[Sender], backend: Backend = "auto") -> None:
        """The `port` "" is a virtual one."""
        super().__init__()
        self._wanted, self._senders, self._backend = port, senders, backend
        self._complaints = Complaints(log)
        self._timer: asyncio.TimerHandle | None = None
        self.connected = False

    async def __aenter__(self) -> Self:
        self._loop = asyncio.get_running_loop()
        self._system = MidiSystem("out", self._backend, NAME)
        try:
            self._connect()
        except MotivicError:
            self._system.close()
            raise
        self._watching = asyncio.create_task(self._watch_port())
        return self

    async def __aexit__(self, *error: object) -> None:
        self._watching.cancel()
        if self._timer:
            self._timer.cancel()
        try:
            for sender in self._senders:
                self._play(sender.closing())
            await asyncio.sleep(DRAIN)
        finally:
            self._system.close()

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

    async def _watch_port(self) -> None:
        while True:
            await asyncio.sleep(SCAN_PERIOD)
            try:
                if not (self.connected and self._system.is_open()):
                    self.connected = False
                    self._system.close_port()
                    self._connect()
            except MotivicError as error:
                self._lose(error)

    def _connect(self) -> None:
        port: str | None = NAME
        if not self._wanted:
            self._system.open_virtual(NAME)
        elif port := find_port(self._wanted, names := self._system.names()):
            self._system.open(port)
        else:
            there = choices(names) or "none"
            self._complaints.warn(f"waiting for the MIDI output {self._wanted!r} (now: {there})")
            return
        log.info("sending MIDI cues to %s", port)
        self.connected = True
        for sender in self._senders:
            self._play(sender.opening())

    def _play(self, messages: Iterable[Message]) -> None:
        for message in messages:
            try:
                if self.connected:
                    # A sequencer's ticks look just the same, and ours count for nothing once
                    # our Start has gone unheard.
                    if message[0] != CLOCK:
                        expect_echo(message)
                    self._system.send(message)
            except MotivicError as error:
                self._lose(error)
            if not self.connected:
                self.dropped["midi_cues_unsent"] += 1

    def _lose(self, error: Exception) -> None:
        self.connected = False
        self._complaints.warn(f"cannot send MIDI cues: {error}")
