"""One connection to a broker: aiomqtt's client, with quicker ways to send and to receive."""

import asyncio
import logging
import secrets
import socket
import threading
from collections.abc import AsyncIterator
from time import perf_counter
from typing import Any, Self, cast

import aiomqtt

from motivic_stream.mqtt.aiomqtt_private import PahoClient
from motivic_stream.mqtt.broker import Broker
from motivic_stream.process.tasks import TURN_SECONDS

TIMEOUT_SECONDS = 5.0
KEEPALIVE_SECONDS = 5
READ_AHEAD = 256
MAX_INCOMING = 50_000
"""Messages that may wait for a slow reader; later ones are discarded."""
NO_DELAY = socket.IPPROTO_TCP, socket.TCP_NODELAY, 1

# The libraries would log each failure of each retry; `Reconnector` says it once.
_library_log = logging.Logger("aiomqtt", logging.CRITICAL)


class Client(PahoClient):
    """Has an id of its own, and no delay on small packets."""

    def __init__(self, broker: Broker, will: aiomqtt.Will | None = None) -> None:
        self._broker = broker
        self._own_loop, self._own_thread = asyncio.get_running_loop(), threading.get_ident()
        self._inbox = inbox = asyncio.Queue[aiomqtt.Message](MAX_INCOMING)
        super().__init__(
            broker.host,
            broker.port,
            username=broker.username,
            password=broker.password,
            tls_context=broker.tls,
            transport="websockets" if broker.websocket_path else "tcp",
            websocket_path=broker.websocket_path,
            websocket_headers=lambda headers: _as_a_program(headers, broker),
            identifier=f"motivic{secrets.token_hex(8)}",
            will=will,
            logger=_library_log,
            timeout=TIMEOUT_SECONDS,
            keepalive=KEEPALIVE_SECONDS,
            queue_type=cast(Any, lambda maxsize: inbox),
            socket_options=[NO_DELAY],
        )
        self.paho.on_socket_register_write = self._write_soon
        # While it has this callback, paho builds two large objects for every message that it sends.
        self._confirm_publish, self.paho.on_publish = self.paho.on_publish, None

    async def __aenter__(self) -> Self:
        await super().__aenter__()
        if self._broker.websocket_path and (websocket := self.paho.socket()):
            self.mend_websocket()
            plain = socket.socket(fileno=websocket.fileno())
            plain.setsockopt(*NO_DELAY)  # aiomqtt sets no options on a WebSocket
            plain.detach()
        return self

    async def publish(self, *args: Any, **options: Any) -> None:
        """Publish and wait, for which aiomqtt needs its callback again."""
        self.paho.on_publish = self._confirm_publish
        await super().publish(*args, **options)

    def post(self, topic: str, payload: bytes, *, retain: bool = False) -> None:
        """Publish without waiting. `publish` spends several turns of the loop on each message."""
        self.paho.publish(topic, payload, qos=int(retain), retain=retain)

    async def incoming(self) -> AsyncIterator[aiomqtt.Message]:
        """As `messages`, which takes several turns of the loop over each, even in a backlog."""
        async for message in self.messages:
            turn_ends = perf_counter() + TURN_SECONDS
            yield message
            self._read_ahead()
            while not self._inbox.empty() and perf_counter() < turn_ends:
                yield self._inbox.get_nowait()

    async def round_trip(self) -> None:
        """Wait until the broker has read all that was posted, with nothing for others to see."""
        await self.unsubscribe("motivic/receipt")

    def say_goodbye(self) -> None:
        """Disconnect, with no will and no waiting."""
        self.paho.on_socket_register_write = None  # so paho writes now, and not next turn
        self.paho.disconnect()

    def _read_ahead(self) -> None:
        """A backlog left in the socket would hold up the keep-alive's answer behind it."""
        for waiting in range(self._inbox.qsize(), MAX_INCOMING)[:READ_AHEAD]:
            self.paho.loop_read()
            if self._inbox.qsize() == waiting:
                break

    def _write_soon(self, *_: object) -> None:
        # aiomqtt's own way watches the socket first, a turn later, when it may be closed.
        if threading.get_ident() == self._own_thread:
            self._own_loop.call_soon(self._write)
        else:
            self._own_loop.call_soon_threadsafe(self._write)

    def _write(self) -> None:
        self.paho.loop_write()
        if self.paho.want_write() and (sock := self.paho.socket()):
            self._own_loop.add_writer(sock.fileno(), self._write)


def _as_a_program(headers: dict[str, str], broker: Broker) -> dict[str, str]:
    """paho's handshake has an Origin, as a web page's would, and no brackets around IPv6."""
    del headers["Origin"]
    return headers | {"Host": broker.address}
