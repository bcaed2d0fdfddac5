import asyncio
import socket
import struct
from contextlib import suppress

import aiomqtt
import pytest

from motivic_stream.errors import MotivicError
from motivic_stream.mqtt.broker import Broker
from motivic_stream.mqtt.choice import open_broker
from motivic_stream.mqtt.connection import Refused, check, connect_once
from motivic_stream.mqtt.peer import MAX_PAYLOAD_BYTES
from motivic_stream.mqtt.settings import EmbeddedSettings, MqttSettings
from tests.servers import PATIENCE, Subscriber, until


def with_broker(scenario, **settings):
    async def work():
        chosen = EmbeddedSettings(port=0, **settings)
        async with open_broker(MqttSettings(), chosen, may_be_absent=False) as broker:
            await asyncio.wait_for(scenario(broker), PATIENCE)

    asyncio.run(work())


def text(value):
    return struct.pack(">H", len(value)) + value


def frozen_client(broker, keepalive):
    """Leaves a will, subscribes to `flood`, and then neither reads nor writes."""
    hello = text(b"MQTT") + struct.pack(">BBH", 4, 0b110, keepalive) + text(b"frozen")
    hello += text(b"motivic/frozen/status") + text(b"offline")
    subscribe = b"\0\1" + text(b"flood") + b"\1"
    client = socket.create_connection((broker.host, broker.port))
    client.sendall(bytes([0x10, len(hello), *hello, 0x82, len(subscribe), *subscribe]))
    return client


def test_a_stalled_subscriber_is_cut_off_and_others_lose_nothing(caplog):
    async def scenario(broker):
        with frozen_client(broker, keepalive=0):
            async with aiomqtt.Client(broker.host, broker.port) as client:
                await client.subscribe([("flood", 1), ("motivic/frozen/status", 0)])
                for i in range(2000):
                    await client.publish("flood", payload := b"%50000d" % i)
                    if (message := await anext(client.messages)).payload == b"offline":
                        return
                    assert message.payload == payload
                pytest.fail("100 MB were kept for one subscriber")

    with_broker(scenario, max_backlog=1 << 20)
    assert "cut off a subscriber" in caplog.text


def test_a_frozen_client_gets_its_will_sent():
    async def scenario(broker):
        with await asyncio.to_thread(Subscriber, broker.port) as other, frozen_client(broker, 1):
            assert await until(lambda: other.payloads("status")) == ["offline"]

    with_broker(scenario)


def test_a_late_subscriber_gets_only_the_state_that_it_asks_for():
    async def scenario(broker):
        with await asyncio.to_thread(Subscriber, broker.port) as first:
            first.client.publish("motivic/a/status", "online", qos=1, retain=True)
            first.client.publish("motivic/a/input", "there", qos=1, retain=True)
            await until(lambda: first.payloads("input"))
            with await asyncio.to_thread(Subscriber, broker.port, "motivic/+/input") as late:
                first.client.publish("motivic/a/input", "gone")
                await until(lambda: "gone" in late.payloads("input"))
                assert [message.payload for message in late.messages] == [b"there", b"gone"]

    with_broker(scenario)


def test_a_publisher_that_leaves_at_once_loses_nothing():
    async def scenario(broker):
        with await asyncio.to_thread(Subscriber, broker.port) as other:
            async with aiomqtt.Client(broker.host, broker.port) as client:
                client.pending_calls_threshold = 500
                await asyncio.gather(*(client.publish("motivic/a/x", i) for i in range(500)))
            await until(lambda: other.payloads("x") == [str(i) for i in range(500)])

    with_broker(scenario)


def test_a_huge_payload_or_another_protocol_harms_no_one(caplog):
    caplog.set_level("WARNING", "motivic_stream")

    async def scenario(broker):
        client = await connect_once(broker)
        client.post("big", bytes(MAX_PAYLOAD_BYTES + 1))
        with pytest.raises(aiomqtt.MqttError):
            await anext(client.messages)
        client.abort()
        reader, writer = await asyncio.open_connection(broker.host, broker.port)
        writer.write(b"POST / HTTP/1.1\r\nHost: localhost\r\n\r\n" + bytes(30_000))
        with suppress(ConnectionResetError):
            assert await reader.read() == b""
        writer.close()
        await check(broker)

    with_broker(scenario)
    assert caplog.messages == ["cut off a client that sent over 16 MB at once"]


@pytest.mark.parametrize(("level", "name"), [(5, "MQTT 5"), (3, "MQTT 3.1")])
def test_another_version_of_mqtt_is_refused_and_told_so(caplog, level, name):
    async def scenario(broker):
        version = aiomqtt.ProtocolVersion(level)
        client = aiomqtt.Client(broker.host, broker.port, identifier="lamp", protocol=version)
        with pytest.raises(aiomqtt.MqttCodeError, match="Unsupported protocol version"):
            await client.__aenter__()
        await check(broker)

    with_broker(scenario)
    assert f"refused a client that speaks {name}:" in caplog.text


def test_beyond_loopback_it_wants_a_password():
    assert EmbeddedSettings().host == "127.0.0.1"
    with pytest.raises(MotivicError, match="needs a password"):
        with_broker(None, host="0.0.0.0")


def test_with_a_password_no_one_else_is_let_in(monkeypatch):
    monkeypatch.setenv("MOTIVIC_MQTT_PASSWORD", "sesame")

    async def scenario(broker):
        await check(Broker(broker.host, broker.port, "motivic", "sesame"))
        for login in ((), ("motivic",), ("motivic", "sésame"), ("ann", "sesame")):
            with pytest.raises(Refused):
                await check(Broker(broker.host, broker.port, *login))

    with_broker(scenario)
