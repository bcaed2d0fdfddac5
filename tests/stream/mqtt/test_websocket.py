"""The embedded broker's WebSocket, with the websockets library as an independent client."""

import asyncio
import os
import random
import re
import socket
from contextlib import aclosing

import pytest
from websockets import ConnectionClosed, Frame, InvalidStatus, Opcode
from websockets.asyncio.client import connect

from motivic_stream.config import load_config
from motivic_stream.errors import MotivicError
from motivic_stream.mqtt import peer
from motivic_stream.mqtt.broker import Broker
from motivic_stream.mqtt.connection import Refused, check, connect_once, subscribe
from motivic_stream.mqtt.origins import is_allowed
from motivic_stream.mqtt.settings import EmbeddedSettings
from tests.servers import Subscriber, free_port, until
from tests.stream.mqtt.test_embedded import text, with_broker

ACCEPTED, SUBSCRIBED = b"\x20\2\0\0", b"\x90\3\0\1\0"


def packet(first, body):
    return bytes([first, len(body), *body])


HELLO = packet(0x10, text(b"MQTT") + b"\4\2\0\0" + text(b"page"))
RESET = packet(0x30, text(b"motivic/a/request/reset"))


@pytest.fixture
def url(caplog):
    """Gives the address that the broker has logged."""
    caplog.set_level("INFO", "motivic_stream")
    return lambda: re.search(r"for browsers: (\S+)", caplog.text)[1]


def page(url, origin="http://localhost:8000", **options):
    return connect(url, origin=origin, subprotocols=["mqtt"], proxy=None, **options)


@pytest.mark.parametrize(
    "origin", ["http://localhost", "https://localhost:5", "http://127.0.0.1:80", "http://[::1]:5"]
)
def test_local_pages_are_allowed(origin):
    assert is_allowed(origin, [])


@pytest.mark.parametrize(
    "origin",
    [
        *("", "null", "file://", "localhost", "app://localhost", "http://[", "http://localhost:x"),
        *("http://localhost.example.org", "http://127.0.0.1.example.org", "http://0.0.0.0"),
        *("http://example.org", "https://example.org:8443", "https://www.example.org"),
    ],
)
def test_others_are_not(origin):
    assert not is_allowed(origin, ["https://example.org"])


@pytest.mark.parametrize(
    ("listed", "sent"),
    [
        (" HTTPS://Example.org:443/sketch/?a ", "https://example.org"),
        ("http://bühne.example:8000/", "http://xn--bhne-0ra.example:8000"),
        ("null", "null"),
    ],
)
def test_origins_as_people_list_them(listed, sent):
    assert is_allowed(sent, [listed])


@pytest.mark.parametrize("origin", ["*", "example.org", "https://*.example.org", ""])
def test_what_is_no_origin_is_refused_by_name(tmp_path, origin):
    (tmp_path / "bad.toml").write_text(f"embedded.origins = ['{origin}']")
    with pytest.raises(MotivicError, match=re.escape(f"{origin!r} is not an origin")):
        load_config(tmp_path / "bad.toml")


def test_a_site_is_refused_and_named_unless_it_is_listed(url, caplog):
    async def scenario(broker):
        for origin in ("https://other.example", "null"):
            with pytest.raises(InvalidStatus, match="403"):
                await page(url(), origin)
        for origin in ("https://mine.example", None):
            async with page(url(), origin) as websocket:
                await websocket.send(HELLO)
                assert await websocket.recv() == ACCEPTED

    with_broker(scenario, origins=("https://mine.example",))
    assert "refused a page from 'https://other.example'" in caplog.text


def test_a_refused_site_is_not_heard_even_if_it_does_not_wait(url):
    """Its name points at this machine, so its Host and its Origin agree."""

    async def scenario(broker):
        port = Broker.parse(url()).port
        request = (
            f"GET / HTTP/1.1\r\nHost: site.example:{port}\r\nOrigin: http://site.example:{port}\r\n"
            "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
            f"Sec-WebSocket-Protocol: mqtt\r\nSec-WebSocket-Key: {'A' * 22}==\r\n\r\n"
        )
        with await asyncio.to_thread(Subscriber, broker.port) as other:
            reader, writer = await asyncio.open_connection(broker.host, port)
            writer.write(
                request.encode() + Frame(Opcode.BINARY, HELLO + RESET).serialize(mask=True)
            )
            assert (await reader.read()).startswith(b"HTTP/1.1 403")
            writer.close()
            other.client.publish("motivic/a/status", "last")
            await until(lambda: other.payloads("status"))
            assert len(other.messages) == 1

    with_broker(scenario)


def test_packets_may_be_cut_into_frames_anywhere(url):
    rng = random.Random(0)
    stream = HELLO + b"".join(packet(0x30, text(b"motivic/a/x") + b"%d" % i) for i in range(200))
    cuts = sorted(rng.sample(range(1, len(stream)), 150))
    pieces = [stream[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True)]

    async def scenario(broker):
        with await asyncio.to_thread(Subscriber, broker.port) as other:
            async with page(url()) as websocket:
                for piece in pieces:
                    await websocket.send(rng.choice([piece, [piece[:1], piece[1:]]]))
                    await websocket.ping()
            await until(lambda: other.payloads("x") == [str(i) for i in range(200)])

    with_broker(scenario)


def test_a_stalled_page_is_cut_off(url, caplog):
    async def scenario(broker):
        websocket = await page(url())
        await websocket.send(HELLO + packet(0x82, b"\0\1" + text(b"flood") + b"\0"))
        assert [await websocket.recv(), await websocket.recv()] == [ACCEPTED, SUBSCRIBED]
        websocket.transport.pause_reading()
        client = await connect_once(broker)
        for _ in range(2000):
            await client.publish("flood", bytes(50_000), qos=1)
            if "cut off a subscriber" in caplog.text:
                break
        else:
            pytest.fail("100 MB were kept for one page")
        client.abort()
        websocket.transport.abort()

    with_broker(scenario, max_backlog=1 << 20)


def test_text_silence_and_another_protocol_are_cut_off(url, monkeypatch):
    async def scenario(broker):
        async with page(url()) as websocket:
            await websocket.send("hello")
            with pytest.raises(ConnectionClosed):
                await websocket.recv()
        for opening in (HELLO + b"\r\n", b""):
            monkeypatch.setattr(peer, "GREETING_SECONDS", 1000 if opening else 0.01)
            reader, writer = await asyncio.open_connection(broker.host, Broker.parse(url()).port)
            writer.write(opening)
            assert await reader.read() == b""
            writer.close()

    with_broker(scenario)


def test_the_password_holds_for_pages_too(url, monkeypatch):
    monkeypatch.setenv("MOTIVIC_MQTT_PASSWORD", "sesame")

    async def scenario(broker):
        await check(Broker.parse(url()))
        with pytest.raises(Refused):
            await check(Broker(broker.host, Broker.parse(url()).port, websocket_path="/"))

    with_broker(scenario)


def test_motivic_itself_sends_and_receives_over_it(url):
    payloads = [b"first", os.urandom(1 << 22), b"last"]

    async def scenario(broker):
        client = await connect_once(Broker.parse(url()))

        def post(connected):
            for payload in payloads:
                client.post("big", payload)

        async with aclosing(subscribe(url(), ["big"], post)) as messages:
            assert [(await anext(messages)).payload for _ in payloads] == payloads
        client.abort()

    with_broker(scenario)


def test_a_busy_port_stops_no_show(url, caplog):
    async def scenario(broker):
        await check(broker)
        await check(Broker.parse(url()))

    with socket.create_server(("127.0.0.1", 0)) as busy:
        with_broker(scenario, websocket=busy.getsockname()[1])
        assert f"port {busy.getsockname()[1]} is not free" in caplog.text


def test_the_port_can_be_chosen_or_left_closed(url, caplog):
    with_broker(check, websocket=False)
    assert "for browsers" not in caplog.text
    with_broker(check, websocket=(port := free_port()))
    assert url() == f"ws://127.0.0.1:{port}"


def test_the_usual_port_goes_only_with_mqtts():
    assert [EmbeddedSettings(port=p).websocket_port for p in (1883, 1884, 0)] == [9001, 0, 0]
