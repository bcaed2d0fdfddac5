"""The embedded broker: amqtt, with limits that it does not have by itself.

As it comes, it queues without bound behind a slow subscriber or a fast publisher, reads a payload
of any size, and never gives up on a frozen client.
"""

# mypy: disable-error-code="import-untyped"

import asyncio
import hmac
import logging
import socket
from collections.abc import Callable
from functools import partial
from typing import Any, Self

from amqtt.session import Session

from motivic_stream.mqtt.amqtt_private import Router
from motivic_stream.mqtt.client import NO_DELAY
from motivic_stream.mqtt.peer import Peer
from motivic_stream.mqtt.settings import EmbeddedSettings
from motivic_stream.mqtt.topics import EMBEDDED
from motivic_stream.mqtt.websocket_peer import WebSocketPeer
from motivic_stream.process.throttled_log import ThrottledLog

MAX_CLIENTS = 512
FLUSH_SECONDS = 2.0

type NewPeer = Callable[[asyncio.StreamReader, asyncio.StreamWriter, ThrottledLog], Peer]

log = logging.getLogger(__name__)


class EmbeddedBroker:
    """Serves listening sockets inside `async with`. With a `login`, no other is let in."""

    def __init__(self, settings: EmbeddedSettings, login: tuple[str, str] | None) -> None:
        self._settings, self._login = settings, login
        self._router = Router(self._admits, self._limit_backlog)
        self._servers: list[asyncio.Server] = []
        self._peers: dict[Peer, asyncio.Task[Any] | None] = {}
        self._refusals = ThrottledLog(log)

    async def __aenter__(self) -> Self:
        await self._router.start()
        await self._router.retain_message(None, EMBEDDED, b"true")
        self._watchdog = asyncio.create_task(self._cut_off_the_frozen())
        return self

    async def __aexit__(self, *error: object) -> None:
        for server in reversed(self._servers):  # whoever takes over the first finds the rest free
            server.close()
        self._watchdog.cancel()
        for peer in list(self._peers):
            await peer.close()
        for _ in range(2):
            if tasks := [task for task in self._peers.values() if task]:
                await asyncio.wait(tasks, timeout=FLUSH_SECONDS)
            for peer in self._peers:
                peer.transport.abort()
        await self._router.shutdown()

    async def serve_tcp(self, listener: socket.socket) -> None:
        await self._accept(listener, Peer)

    async def serve_websocket(self, listener: socket.socket) -> None:
        await self._accept(listener, partial(WebSocketPeer, origins=self._settings.origins))

    async def _accept(self, listener: socket.socket, new_peer: NewPeer) -> None:
        server = await asyncio.start_server(partial(self._serve, new_peer), sock=listener)
        self._servers.append(server)

    async def _serve(
        self, new_peer: NewPeer, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        peer = new_peer(reader, writer, self._refusals)
        self._peers[peer] = asyncio.current_task()
        try:
            if len(self._peers) <= MAX_CLIENTS:
                # asyncio sets this only on sockets that it made itself.
                writer.get_extra_info("socket").setsockopt(*NO_DELAY)
                await self._router.serve(peer)
        except Exception as error:
            log.debug("dropped a client of the embedded broker: %r", error)
        finally:
            del self._peers[peer]
            peer.transport.abort()

    def _admits(self, session: Session) -> bool:
        return not self._login or all(
            hmac.compare_digest((given or "").encode(), wanted.encode())
            for given, wanted in zip((session.username, session.password), self._login, strict=True)
        )

    def _limit_backlog(self) -> None:
        if sum(peer.backlog for peer in self._peers) > self._settings.max_backlog:
            slowest = max(self._peers, key=lambda peer: peer.backlog)
            log.warning("cut off a subscriber that was %d kB behind", slowest.backlog // 1000)
            slowest.transport.abort()

    async def _cut_off_the_frozen(self) -> None:
        while True:
            await asyncio.sleep(1)
            self._limit_backlog()
            for peer in self._peers:
                if peer.frozen:
                    peer.transport.abort()
