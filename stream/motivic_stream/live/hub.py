"""Where sources meet outputs: gives each source a performer, and hands on their events."""

import asyncio
import gc
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial

from motivic import Analyzer, Collector
from motivic.catalog import Catalog
from motivic_stream.analyzers import AnalyzerFactory
from motivic_stream.clock import StreamClock
from motivic_stream.config import Config
from motivic_stream.errors import MotivicError
from motivic_stream.live.control import Control
from motivic_stream.live.fanout import Fanout
from motivic_stream.live.health import HealthMeter, Losses
from motivic_stream.live.performer import Performer
from motivic_stream.outputs import Output
from motivic_stream.outputs.cues import cue_outputs
from motivic_stream.outputs.mqtt import Mqtt
from motivic_stream.state import new_run
from motivic_stream.storage.memory import Memory
from motivic_stream.storage.recorder import Recorder
from motivic_stream.storage.takes import Take
lazy from motivic_stream.monitor import Monitor
lazy from motivic_stream.outputs.home_assistant import HomeAssistant
lazy from motivic_stream.outputs.terminal import TerminalView
lazy from motivic_stream.plugins.actions import Actions
lazy from motivic_stream.plugins.plugin import Plugin
lazy from motivic_stream.storage.review import Review

STATE_SECONDS = 1.0
"""How often health is measured, and a changed catalog published."""


class Hub:
    def __init__(self, config: Config, *, quiet: bool, needs_broker: bool) -> None:
        self.config = config
        self.mqtt = Mqtt(config, needs_broker=needs_broker)
        self.memory = Memory(config.memory, self._check) if config.memory else None
        self.recorder = Recorder(config.record, config) if config.record else None
        storage: list[Output] = [each for each in (self.memory, self.recorder) if each]
        self.plugins: list[Plugin] = []
        self._clocks: dict[str, StreamClock] = {}
        listeners = cue_outputs(config)
        if config.plugins:
            actions = Actions(config, self._clocks, self.mqtt.publishers)
            self.plugins += [Plugin(spec, actions) for spec in config.plugins]
            listeners += actions, *self.plugins
        self.outputs = [*storage, *listeners, self.mqtt, *_views(config, quiet)]
        """In the order of opening: a bad option is refused before a broker is started, and no
        slow plugin holds up MQTT's last events."""
        self._analyzers = AnalyzerFactory(config)
        if config.home_assistant.enabled:
            self.outputs.append(
                HomeAssistant(config.home_assistant, self.mqtt, self._analyzers.pieces)
            )
        self._check(Catalog())
        self._meters: dict[Performer, HealthMeter] = {}
        self._timers: dict[Performer, asyncio.TimerHandle] = {}
        self._losses = Losses()
        self._fanout = Fanout(self.outputs)

    def add(
        self, name: str, clock: StreamClock, *, whole: bool = False, take: Take | None = None
    ) -> Performer:
        """Begin a source. Its summary covers recent music or, for a file, the `whole`."""
        if name in self.mqtt.publishers:
            raise MotivicError(f"two sources are called {name!r}")
        new_analyzer = partial(self._new_analyzer, name, whole, take=take)
        self._clocks[name] = clock
        performer = Performer(name, new_analyzer, clock, self._fanout, self.recorder)
        control = Control(performer, self.memory)
        for output in self.outputs:
            output.add_source(name, control.obey)
        self._meters[performer] = HealthMeter(performer)
        self._schedule_tick(performer)
        performer.publish_state()
        return performer

    async def remove(self, performer: Performer) -> None:
        self._end(performer)
        del self._clocks[performer.name]
        for output in self.outputs:
            await output.remove_source(performer.name)

    def finish(self) -> None:
        for performer in list(self._timers):
            self._end(performer)

    def _end(self, performer: Performer) -> None:
        self._timers.pop(performer).cancel()
        performer.finish()
        self._publish_health(performer)
        del self._meters[performer]

    def _check(self, catalog: Catalog) -> None:
        """What is unfit is refused at the start, and not when its source comes."""
        self._analyzers.new("", catalog, None)

    def _new_analyzer(
        self, name: str, whole: bool, catalog: Catalog | None, take: Take | None = None
    ) -> Analyzer:
        if take and not catalog:
            return Review(take, source=name, run=new_run())
        collector = Collector() if whole else None
        if self.recorder:
            collector = self.recorder.collector(name, whole=whole)
        if self.memory and not catalog:
            catalog = self.memory.recall(name)
        return self._analyzers.new(name, catalog, collector)

    def _schedule_tick(self, performer: Performer) -> None:
        """A timer for each source, so that many are never measured in one turn of the loop."""
        loop = asyncio.get_running_loop()
        self._timers[performer] = loop.call_later(STATE_SECONDS, self._tick, performer)

    def _tick(self, performer: Performer) -> None:
        self._schedule_tick(performer)
        performer.refresh_catalog()
        self._publish_health(performer)

    def _publish_health(self, performer: Performer) -> None:
        dropped = self._fanout.dropped
        connected = self.mqtt.publishers[performer.name].connected
        if health := self._meters[performer].news(dropped, connected):
            self._fanout.retain(performer.name, health)
            self._losses.report_delay(performer.name, health)
            self._losses.report(sum((each.dropped for each in self._meters), dropped))


@asynccontextmanager
async def open_hub(config: Config, *, quiet: bool, needs_broker: bool) -> AsyncIterator[Hub]:
    """Open the broker and the outputs. Leaving sums up each source, and flushes."""
    hub = Hub(config, quiet=quiet, needs_broker=needs_broker)
    async with AsyncExitStack() as stack:
        for output in hub.outputs:
            await stack.enter_async_context(output)
        for plugin in hub.plugins:
            stack.push_async_callback(plugin.finish)
        stack.callback(hub.finish)
        gc.freeze()  # the libraries stay for good, so no collection need pause to look at them
        yield hub


def _views(config: Config, quiet: bool) -> list[Output]:
    outputs: list[Output] = []
    if config.monitor is not False:
        port = None if config.monitor is True else config.monitor
        outputs.append(Monitor(port, read_only=config.read_only))
    if not quiet:
        outputs.append(TerminalView())
    return outputs
