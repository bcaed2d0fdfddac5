"""Faults inside the loop, which no input can be relied on to cause."""

import asyncio
import time
from unittest.mock import Mock

from motivic.commands import Sensitivity
from motivic_stream.clock import StreamClock
from motivic_stream.config import Config
from motivic_stream.live.hub import open_hub
from motivic_stream.mqtt.settings import MqttSettings
from motivic_stream.outputs import Output
from tests.servers import until
from tests.stream.samples import played


def perform(mosquitto, scenario):
    async def work():
        config = Config(mqtt=MqttSettings(broker=mosquitto.url))
        async with open_hub(config, quiet=True, needs_broker=True) as hub:
            await scenario(hub, hub.add("a", StreamClock()))

    asyncio.run(work())


def test_the_show_goes_on_after_a_failure_of_the_analysis_or_an_output(mosquitto, subscriber):
    async def scenario(hub, performer):
        hub.outputs.insert(0, Output())  # whose `send` raises
        performer.analyzer._pipeline.feed = Mock(side_effect=ZeroDivisionError)
        performer.feed([0x90, 60, 80], 1, 0)
        performer.feed([0x90, 62, 80], 2, 0)

    perform(mosquitto, scenario)
    subscriber.wait("status", lambda status: status == "offline")
    assert [note["pitch"] for note in subscriber.payloads("note")] == [62]
    dropped = subscriber.payloads("health")[-1]["dropped"]
    assert dropped["analysis_failures"] == 1
    assert dropped["output_failures"] > 0


def test_timers_keep_time_while_the_date_runs_backwards(mosquitto, subscriber, monkeypatch):
    async def scenario(hub, performer):
        monkeypatch.setattr(time, "time", lambda: 1e9 - 3600 * time.monotonic())
        performer.feed([0x90, 60, 80], 3e6, 0)
        (note,) = await until(lambda: subscriber.payloads("note"))
        assert 0 < note["t"] - note["onset"] <= 0.05

    perform(mosquitto, scenario)


def test_a_restart_keeps_the_catalog_and_the_sensitivity_and_closes_its_cues(mosquitto, subscriber):
    async def scenario(hub, performer):
        performer.obey(Sensitivity(value=1))
        for t, message in played()[:-4]:
            performer.feed(message, t, 0)
        performer.analyzer._pipeline.feed = Mock(side_effect=ZeroDivisionError)
        for t, message in [(0, [0x90, 60, 80]), *played([0])]:
            performer.feed(message, 100 + t, 0)
        assert performer.analyzer._config.phrases.sensitivity == 1

    perform(mosquitto, scenario)
    run = subscriber.wait("summary")["run"]
    cues = [(m["id"], m["phase"], m["run"] == run) for m in subscriber.payloads("motive")]
    assert cues[1:] == [
        (1, "begun", False),
        (1, "abandoned", False),
        (1, "begun", True),
        (1, "completed", True),
    ]


def test_the_delay_includes_the_analysis_that_a_timer_sets_off(mosquitto):
    async def scenario(hub, performer):
        advance = performer.analyzer.advance
        performer.analyzer.advance = lambda t: time.sleep(0.2) or advance(t)
        performer.feed([0x90, 60, 80], 0, time.perf_counter())
        await until(lambda: performer.worst_delay >= 0.2)

    perform(mosquitto, scenario)
