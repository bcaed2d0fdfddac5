"""A publisher whose Mosquitto dies, stalls and comes back."""

import asyncio
import signal
from collections import Counter

from motivic_stream.mqtt.broker import Broker
from motivic_stream.mqtt.publisher import WINDOW, Publisher
from motivic_stream.mqtt.settings import MqttSettings
from tests.servers import Subscriber, until

NOTE = "motivic/a/note"


def publish(mosquitto, scenario, **settings):
    """Run the scenario with a connected publisher, and return what it dropped."""
    dropped = Counter()

    async def work():
        broker = Broker.parse(mosquitto.url)
        publisher = Publisher(broker, MqttSettings(**settings), "motivic/a/status", dropped)
        await until(lambda: publisher.connected)
        await scenario(publisher)
        assert await publisher.close()

    asyncio.run(work())
    return dropped


def test_after_an_outage_state_returns_and_stale_events_do_not(mosquitto):
    async def scenario(publisher):
        publisher.retain("motivic/a/input", b"before")
        mosquitto.kill()
        await until(lambda: not publisher.connected)
        for _ in range(1500):
            publisher.send(NOTE, b"stale")
        await asyncio.sleep(0.6)
        with Subscriber(mosquitto.start().port) as subscriber:
            await until(lambda: publisher.connected)
            publisher.send(NOTE, b"fresh")
            await until(lambda: subscriber.payloads("note"))
            assert subscriber.payloads("note") == ["fresh"]
            assert subscriber.payloads("input") == ["before"]
            assert subscriber.payloads("status") == ["online"]
            assert subscriber.messages[0].payload == b"before"

    dropped = publish(mosquitto, scenario, max_queue=1000, stale_after=0.5)
    assert dropped == {"mqtt_overflow": 500, "mqtt_stale": 1000}


def test_a_stalled_broker_is_not_fed_a_burst_for_later(mosquitto, subscriber):
    async def scenario(publisher):
        mosquitto.process.send_signal(signal.SIGSTOP)
        for i in range(3000):
            publisher.send(NOTE, b"%d" % i)
        await asyncio.sleep(1.1)
        mosquitto.process.send_signal(signal.SIGCONT)

    dropped = publish(mosquitto, scenario)
    subscriber.wait("status", lambda status: status == "offline")
    heard = subscriber.payloads("note")
    assert heard == [str(i) for i in range(len(heard))]
    assert len(heard) <= WINDOW
    assert len(heard) + dropped["mqtt_stale"] == 3000


def test_closing_ends_at_whatever_moment_the_broker_dies(mosquitto):
    async def work():
        broker, settings = Broker.parse(mosquitto.url), MqttSettings()
        publishers = [
            Publisher(broker, settings, f"motivic/{i}/status", Counter()) for i in range(40)
        ]
        await until(lambda: all(publisher.connected for publisher in publishers))
        closing = []
        for i, publisher in enumerate(publishers):
            publisher.send(NOTE, b"last")
            closing.append(asyncio.create_task(publisher.close()))
            await asyncio.sleep(0.001)
            if i == 30:
                mosquitto.kill()
        await until(lambda: all(task.done() for task in closing))
        assert not closing[-1].result()

    asyncio.run(work())


def test_a_source_that_can_wait_loses_nothing_to_a_stall(mosquitto, subscriber):
    async def scenario(publisher):
        mosquitto.process.send_signal(signal.SIGSTOP)
        asyncio.get_running_loop().call_later(1.5, mosquitto.process.send_signal, signal.SIGCONT)
        for i in range(3000):
            publisher.send(NOTE, b"%d" % i)
            await publisher.wait_for_room()

    assert not publish(mosquitto, scenario)
    subscriber.wait("status", lambda status: status == "offline")
    assert subscriber.payloads("note") == [str(i) for i in range(3000)]
