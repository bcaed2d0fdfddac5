"""Serves the page on loopback, and sends it the board over a WebSocket, and takes its requests."""

import asyncio
import logging
import os
import socket
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from importlib.resources import files
from typing import Self

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from motivic import Event
from motivic.commands import Command
from motivic_stream.errors import MotivicError
from motivic_stream.monitor.board import Board, Reader, Status
from motivic_stream.outputs import Output
from motivic_stream.requests import Obey, answer
from motivic_stream.state import TOPICS, State, encode_state

log = logging.getLogger(__name__)

HOST = "127.0.0.1"
DEFAULT_PORT = 8765
MAX_PAGES = 32
FRAME_SECONDS = 1 / 30
PULSE_SECONDS = 1.0
"""A page gets a frame at least this often, so that it can tell a rest from a hang."""
STALL_SECONDS = 10.0
"""A page that takes no data for this long is cut off. It reconnects when it wakes."""
CONTENT_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript"}
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


class Monitor(Output):
    """With no `port`, takes the default one or, if that is busy, any free one."""

    def __init__(self, port: int | None = None, *, read_only: bool = False) -> None:
        super().__init__()
        self.url = ""
        """The page's address, once open."""
        self._port = port
        self._board = Board(read_only=read_only)
        self._pages: dict[asyncio.Event, asyncio.Transport] = {}
        folder = files(__package__) / "page"
        self._files = {file.name: file.read_bytes() for file in folder.iterdir()}
        app = web.Application(middlewares=[_own_pages_only])
        app.router.add_get("/events", self._serve_events)
        app.router.add_post("/request/{action}", self._serve_request)
        app.router.add_get("/{name:.*}", self._serve_file)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)

    async def __aenter__(self) -> Self:
        listener = _listen(self._port)
        self.url = f"http://{HOST}:{listener.getsockname()[1]}/"
        await self._runner.setup()
        await web.SockSite(self._runner, listener).start()
        log.info("Monitor: %s", self.url)
        return self

    async def __aexit__(self, *error: object) -> None:
        if self._pages:
            await asyncio.sleep(3 * FRAME_SECONDS)  # for the last frame
        for transport in self._pages.values():
            transport.abort()
        await self._runner.cleanup()

    def add_source(self, source: str, obey: Obey) -> None:
        self._board.feed(source).obey = obey
        self.show_status(source, "online")

    async def remove_source(self, source: str) -> None:
        self.show_status(source, "offline")

    def send(self, events: Sequence[Event]) -> None:
        if events:
            self._board.feed(events[0].source).add(events)
            self._wake_pages()

    def retain(self, source: str, state: State) -> None:
        self._board.feed(source).state[TOPICS[type(state)]] = msgspec.Raw(encode_state(state))
        self._wake_pages()

    def show_status(self, source: str, status: Status) -> None:
        self._board.feed(source).status = status
        self._wake_pages()

    def remove(self, source: str) -> None:
        self._board.feeds.pop(source, None)
        self._wake_pages()

    def show_broker(self, connected: bool) -> None:
        """Without a broker nothing is known of a source, and a new one may never have known it."""
        self._board.broker_connected = connected
        if not connected:
            for feed in self._board.feeds.values():
                feed.status = "unknown"
        self._wake_pages()

    def _wake_pages(self) -> None:
        for news in self._pages:
            news.set()

    async def _serve_file(self, request: web.Request) -> web.Response:
        name = request.match_info["name"] or "index.html"
        kind = CONTENT_TYPES.get(name.rpartition(".")[2])
        if name not in self._files or kind is None:
            raise web.HTTPNotFound
        return web.Response(
            body=self._files[name], content_type=kind, charset="utf-8", headers=HEADERS
        )

    async def _serve_request(self, request: web.Request) -> web.Response:
        if "Origin" not in request.headers:  # which a browser always sends with a POST
            raise web.HTTPForbidden(text="The monitor takes requests only from its own page.")
        obey = partial(self._obey, request.query.get("source", ""))
        response = await answer(request.match_info["action"], await request.read(), obey)
        body = msgspec.json.encode(response)
        return web.Response(body=body, content_type="application/json", headers=HEADERS)

    async def _obey(self, source: str, command: Command) -> None:
        feed = self._board.feeds.get(source)
        if self._board.read_only:
            raise ValueError("this page is read-only")
        if not (feed and feed.obey and feed.status == "online"):
            raise ValueError(f"{source!r} is not online")
        await feed.obey(command)

    async def _serve_events(self, request: web.Request) -> web.WebSocketResponse:
        transport = request.transport
        if transport is None or len(self._pages) >= MAX_PAGES:
            raise web.HTTPServiceUnavailable(text=f"The monitor serves {MAX_PAGES} pages at most.")
        page, news = web.WebSocketResponse(compress=False, max_msg_size=256), asyncio.Event()
        await page.prepare(request)
        self._pages[news] = transport
        reader = Reader(self._board, request.query.get("source"))
        sender = asyncio.create_task(self._send_frames(page, reader, news))
        try:
            await page.receive()  # a page says nothing but goodbye
        finally:
            sender.cancel()
            del self._pages[news]
        return page

    async def _send_frames(
        self, page: web.WebSocketResponse, reader: Reader, news: asyncio.Event
    ) -> None:
        loop, due = asyncio.get_running_loop(), 0.0
        with suppress(ConnectionError, TimeoutError):
            while True:
                news.clear()
                if frame := reader.read(even_if_empty=loop.time() >= due):
                    due = loop.time() + PULSE_SECONDS
                    async with asyncio.timeout(STALL_SECONDS):
                        await page.send_str(msgspec.json.encode(frame).decode())
                pulse = loop.call_at(due, news.set)
                await news.wait()
                pulse.cancel()
                # Pausing now gathers a burst, and lets the cues go out to listeners first.
                await asyncio.sleep(FRAME_SECONDS)
        self.dropped["monitor_page_lost"] += 1
        self._pages[news].abort()


@web.middleware
async def _own_pages_only(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Another site shows in Origin or, if its name was pointed at this machine, in Host."""
    host = request.headers.get("Host", "")
    is_local = host.partition(":")[0] in (HOST, "localhost")
    if not is_local or request.headers.get("Origin") not in (None, f"http://{host}"):
        raise web.HTTPForbidden(text="The monitor answers only its own page, on this machine.")
    return await handler(request)


def _listen(port: int | None) -> socket.socket:
    if port is None:
        with suppress(OSError):
            return socket.create_server((HOST, DEFAULT_PORT))
    if not 0 <= (port or 0) <= 65535:
        raise MotivicError(f"the monitor's port must be from 0 to 65535, not {port}")
    try:
        return socket.create_server((HOST, port or 0))
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise MotivicError(f"cannot serve the monitor on port {port}: {cause}") from None
