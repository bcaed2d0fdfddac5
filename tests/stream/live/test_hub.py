"""Faults inside the loop, which no input can be relied on to cause."""

import asyncio
import time
from unittest.mock import ANY, Mock

from motivic.commands import Sensitivity
from motivic_stream.config import Config
from motivic_stream.live import control
from motivic_stream.live.clock import StreamClock
from motivic_stream.live.hub import open_hub
from motivic_stream.mqtt.settings import MqttSettings
from motivic_stream.outputs import Output
from tests.servers import until


def perform(mosquitto, scenario):
    async def work():
        config = Config(mqtt=MqttSettings(broker=mosquitto.url))
        async with open_hub(config, quiet=True, needs_broker=True) as hub:
            await scenario(hub, hub.add("a", StreamClock()))

    asyncio.run(work())


def test_the_show_goes_on_after_a_failure_of_the_analysis_or_an_output(mosquitto, subscriber):
    async def scenario(hub, performer):
        hub.outputs.insert(0, Output())  # whose `send` raises
        performer.analyzer.feed = Mock(side_effect=ZeroDivisionError)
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


def test_a_sensitivity_request_reaches_the_analyzer(mosquitto):
    async def scenario(hub, performer):
        performer.analyzer.obey = spy = Mock(wraps=performer.analyzer.obey)
        assert control.answer(performer.obey, "sensitivity", b'{"value": 0.9}').ok
        spy.assert_called_once_with(Sensitivity(value=0.9), ANY)

    perform(mosquitto, scenario)
