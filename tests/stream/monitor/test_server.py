import asyncio
import socket
from http.client import HTTPConnection

import aiohttp
import pytest

from motivic.commands import Reset
from motivic_stream.errors import MotivicError
from motivic_stream.monitor import Monitor, server
from tests.browser import ThreadedMonitor
from tests.servers import wait_for
from tests.stream.samples import motive, note

UPGRADE = {
    "Upgrade": "websocket",
    "Connection": "Upgrade",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


@pytest.fixture
def monitor():
    with ThreadedMonitor() as running:
        yield running


def get(monitor, path, headers=None, method="GET"):
    connection = HTTPConnection("127.0.0.1", monitor.port)
    connection.request(method, path, headers=headers or {})
    response = connection.getresponse()
    connection.close()
    return response


def test_it_serves_its_own_files_on_loopback_and_nothing_else(monitor):
    assert monitor.url.startswith("http://127.0.0.1:")
    assert "frame-ancestors 'none'" in get(monitor, "/").getheader("Content-Security-Policy")
    assert get(monitor, "/roll.js", {"Host": f"localhost:{monitor.port}"}).status == 200
    assert get(monitor, "/../server.py").status == 404
    assert get(monitor, "/", method="POST").status == 405
    assert get(monitor, "/events", UPGRADE | {"Origin": monitor.url.rstrip("/")}).status == 101


@pytest.mark.parametrize("path", ["/", "/events"])
@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Host": "other.example", "Origin": "http://other.example"},
        {"Host": "localhost.other.example"},
    ],
)
def test_other_sites_are_refused(monitor, path, headers):
    assert get(monitor, path, UPGRADE | headers).status == 403


@pytest.mark.parametrize("origin", [None, "null", "http://other.example", "http://127.0.0.1:1"])
def test_commands_are_taken_from_its_own_origin_only(monitor, origin):
    obeyed = []

    async def obey(command):
        obeyed.append(type(command))

    monitor.add_source("piano", obey)
    path = "/request/reset?source=piano"
    assert get(monitor, path, {"Origin": origin} if origin else {}, "POST").status == 403
    assert get(monitor, path, {"Origin": monitor.url.rstrip("/")}, "POST").status == 200
    assert obeyed == [Reset]


def test_a_stalled_page_is_cut_off_while_another_is_served(monitor, monkeypatch):
    monkeypatch.setattr(server, "STALL_SECONDS", 0.2)
    large = motive("completed", notes=((1.0, 60),) * 20_000)
    with socket.create_connection(("127.0.0.1", monitor.port)) as stalled:
        headers = "".join(f"{k}: {v}\r\n" for k, v in (UPGRADE | {"Host": "localhost"}).items())
        stalled.sendall(f"GET /events HTTP/1.1\r\n{headers}\r\n".encode())
        wait_for(lambda: monitor.send([large] * 4) or monitor.dropped["monitor_page_lost"])
    monitor.send([note(99)])

    async def last_event():
        url = monitor.url + "events"
        async with aiohttp.ClientSession() as session, session.ws_connect(url) as page:
            return (await page.receive_json())["events"][-1]

    assert asyncio.run(last_event())["pitch"] == 99


def test_pages_past_the_limit_are_refused(monitor, monkeypatch):
    monkeypatch.setattr(server, "MAX_PAGES", 0)
    assert get(monitor, "/events", UPGRADE).status == 503


def test_a_busy_port_is_an_error_only_if_it_was_asked_for(monitor, monkeypatch):
    monkeypatch.setattr(server, "DEFAULT_PORT", monitor.port)

    async def address(port):
        async with Monitor(port) as second:
            return second.url

    assert asyncio.run(address(None)) != monitor.url
    with pytest.raises(MotivicError, match=f"port {monitor.port}"):
        asyncio.run(address(monitor.port))
    with pytest.raises(MotivicError, match="from 0 to 65535"):
        asyncio.run(address(70_000))
