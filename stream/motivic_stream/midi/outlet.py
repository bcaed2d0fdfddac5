"""A MIDI output that is waited for, and opened again after an unplug."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, closing

from motivic.midi import CLOCK
from motivic_stream.errors import MotivicError
from motivic_stream.midi.echoes import expect_echo
from motivic_stream.midi.names import choices, find_port
from motivic_stream.midi.settings import Backend
from motivic_stream.midi.system import MidiSystem
from motivic_stream.process.throttled_log import ThrottledLog

log = logging.getLogger(__name__)

SCAN_PERIOD = 0.5
SETTLE = 0.2
"""Seconds before the first message, since JACK makes a connection a moment after it is asked."""
DRAIN = 0.1
"""Seconds that the port stays open after the last message, which the driver may still hold."""


class Outlet:
    def __init__(self, name: str, what: str, backend: Backend) -> None:
        """`name` is the one that other programs see, and `what` is sent, in the log's words."""
        self._name, self._what, self._backend = name, what, backend
        self._connected: MidiSystem | None = None
        self._warnings = ThrottledLog(log)

    @asynccontextmanager
    async def open(self, wanted: str, on_connect: Callable[[], None]) -> AsyncIterator[None]:
        """The port with `wanted` in its name or, for "", a virtual one."""
        with closing(MidiSystem("out", self._backend, self._name)) as system:
            await self._connect(system, wanted, on_connect)
            watching = asyncio.create_task(self._watch(system, wanted, on_connect))
            try:
                yield
            finally:
                watching.cancel()
                self._connected = None
                await asyncio.sleep(DRAIN)

    def send(self, message: Sequence[int]) -> bool:
        """False if there was no port to take it."""
        try:
            if self._connected:
                # A sequencer's ticks look just the same, and ours count for nothing once our Start
                # has gone unheard.
                if message[0] != CLOCK:
                    expect_echo(message, self._name)
                self._connected.send(message)
        except MotivicError as error:
            self._lose(error)
        return self._connected is not None

    async def _watch(self, system: MidiSystem, wanted: str, on_connect: Callable[[], None]) -> None:
        while True:
            await asyncio.sleep(SCAN_PERIOD)
            try:
                if not (self._connected and system.is_open()):
                    self._connected = None
                    system.close_port()
                    await self._connect(system, wanted, on_connect)
            except MotivicError as error:
                self._lose(error)

    async def _connect(
        self, system: MidiSystem, wanted: str, on_connect: Callable[[], None]
    ) -> None:
        port: str | None = self._name
        if not wanted:
            system.open_virtual(self._name)
        elif port := find_port(wanted, names := system.names()):
            system.open(port)
        else:
            there = choices(names) or "none"
            return self._warnings.warn(f"waiting for the MIDI output {wanted!r} (now: {there})")
        await asyncio.sleep(SETTLE)
        log.info("sending %s to %s", self._what, port)
        self._connected = system
        return on_connect()

    def _lose(self, error: MotivicError) -> None:
        self._connected = None
        self._warnings.warn(f"cannot send {self._what}: {error}")
