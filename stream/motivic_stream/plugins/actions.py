"""Carries out the plugins' calls, in the live loop."""

import logging
from collections.abc import Hashable, Sequence
from contextlib import AsyncExitStack
from typing import Self

from motivic import Event
from motivic_stream.clock import StreamClock
from motivic_stream.config import Config
from motivic_stream.midi.outlet import Outlet
from motivic_stream.mqtt.publisher import Publisher
from motivic_stream.outputs import Output
from motivic_stream.plugins.calls import Call, Play, Publish, Send, StopPlaying, Time, topic_of
from motivic_stream.plugins.note_scheduler import NoteScheduler
from motivic_stream.process.throttled_log import ThrottledLog
from motivic_stream.requests import Obey

log = logging.getLogger(__name__)

PORT_NAME = "Motivic plugins"
LATEST_NOTE = 1.0
"""Seconds after its time that a note is still played."""


class Actions(Output):
    """The hub keeps `clocks` and `publishers` filled, by source."""

    def __init__(
        self, config: Config, clocks: dict[str, StreamClock], publishers: dict[str, Publisher]
    ) -> None:
        super().__init__()
        self._port, self._clocks, self._publishers = config.midi_out, clocks, publishers
        self._outlet = Outlet(PORT_NAME, "the plugins' notes", config.input.backend)
        self._notes = NoteScheduler(self._outlet, self.dropped)
        self._ended = False
        self._obey: dict[str, Obey] = {}
        self._stack, self._no_port = AsyncExitStack(), ThrottledLog(log)

    async def __aenter__(self) -> Self:
        if self._port is not None:
            await self._stack.enter_async_context(self._outlet.open(self._port, self._notes.clear))
        return self

    async def __aexit__(self, *error: object) -> None:
        async with self._stack:
            self.end()

    def add_source(self, source: str, obey: Obey) -> None:
        self._obey[source] = obey

    async def remove_source(self, source: str) -> None:
        del self._obey[source]

    def send(self, events: Sequence[Event]) -> None:
        pass

    async def carry_out(self, call: Call, plugin: Hashable, name: str) -> float | None:
        """For a plugin of this name. Once a source is removed, its calls do nothing."""
        if not (clock := self._clocks.get(call.source)):
            return None
        match call:
            case Time():
                return clock.now()
            case Play() if not self._ended:
                self._play(call, plugin, clock)
            case StopPlaying():
                self._notes.stop(plugin, call.source)
            case Send() if not self._ended:
                await self._obey[call.source](call.command.unpack())
            case Publish():
                self._publishers[call.source].send(topic_of(call, name), call.payload)
        return None

    def stop_playing(self, plugin: Hashable) -> None:
        self._notes.stop(plugin)

    def end(self) -> None:
        """The sources have ended: no plugin plays or commands any more, but each may publish."""
        self._ended = True
        self._notes.stop_all()

    def _play(self, call: Play, plugin: Hashable, clock: StreamClock) -> None:
        if self._port is None:
            self._no_port.warn("a plugin plays notes; to hear them, give --midi-out")
        wait = 0.0 if call.at is None else clock.seconds_until(call.at)
        if wait < -LATEST_NOTE:
            self.dropped["plugin_notes_late"] += 1
        else:
            self._notes.play(plugin, call, wait, call.length / clock.speed)
