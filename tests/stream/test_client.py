import asyncio
import subprocess
import sys
import threading
from contextlib import aclosing

import msgspec
import pytest

from motivic import events
from motivic_stream import MotivicError, subscribe
from motivic_stream.mqtt.topics import topic
from tests.servers import Subscriber, until, wait_for
from tests.stream.samples import boundary, motive, note


def publish(broker, *payloads, retain=False):
    with Subscriber(broker.port, "unused") as other:
        for payload in payloads:
            raw = isinstance(payload, bytes)
            name = "motivic/piano/motive" if raw else topic(payload.source, payload.type)
            data = payload if raw else msgspec.json.encode(payload)
            other.client.publish(name, data, qos=1, retain=retain).wait_for_publish()


class LoopAsOnWindows(asyncio.SelectorEventLoop):
    def add_reader(self, *args):
        raise NotImplementedError

    add_writer = add_reader


def test_typed_events_come_through_junk_and_a_restart(mosquitto, caplog):
    heard, connected = [], []

    async def listen():
        kinds = events.Motive, events.Boundary
        stream = subscribe(mosquitto.url, *kinds, source="piano", on_connection=connected.append)
        async with aclosing(stream):
            async for event in stream:
                heard.append(event)

    async def run():
        publish(mosquitto, motive("completed"), retain=True)
        task = asyncio.create_task(listen())
        await until(lambda: connected)
        publish(mosquitto, note(), b"\xff", b"{}", boundary(source="other"), motive("begun"))
        await until(lambda: heard)
        mosquitto.kill()
        mosquitto.start()
        await until(lambda: connected == [True, False, True])
        publish(mosquitto, boundary())
        await until(lambda: len(heard) == 2)
        task.cancel()

    with asyncio.Runner(loop_factory=LoopAsOnWindows) as runner:
        runner.run(run())
    assert heard == [motive("begun"), boundary()]
    assert caplog.text.count("skipped a message") == 1
    wait_for(lambda: "motivic subscriber" not in {each.name for each in threading.enumerate()})


def test_a_bad_address_is_raised_to_the_caller():
    with pytest.raises(MotivicError, match="not a broker's address"):
        asyncio.run(anext(subscribe("hub:x")))


def test_a_kind_must_be_an_event_type():
    with pytest.raises(TypeError, match="'motive' is not an event type"):
        asyncio.run(anext(subscribe("unused:0", "motive")))


def test_importing_the_package_loads_neither_the_analysis_nor_the_network():
    code = "import sys, motivic_stream; print(*{'motivic', 'asyncio', 'aiomqtt'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code]).split() == []
