"""The embedded broker: amqtt, with limits that it does not have by itself.

As it comes, it queues without bound behind a slow subscriber or a fast publisher, reads a payload
of any size, and never gives up on a frozen client. Here every subscription is granted at QoS 0, so
a message is written straight to its subscribers' sockets, in order, and the only backlog is there.
"""

# mypy: disable-error-code="import-untyped"

import asyncio
import hmac
import logging
import math
import re
import socket
from time import perf_counter
from typing import Any, Self

from amqtt import broker
from amqtt.adapters import StreamReaderAdapter, StreamWriterAdapter
from amqtt.errors import MQTTError
from amqtt.mqtt.publish import PublishPacket
from amqtt.session import Session

from motivic_stream.complaints import Complaints
from motivic_stream.mqtt.settings import EmbeddedSettings
from motivic_stream.mqtt.topics import EMBEDDED

MAX_PAYLOAD_BYTES = 16 << 20
MAX_CLIENTS = 512
GREETING_SECONDS = 10.0
FLUSH_SECONDS = 2.0
OTHER_VERSION = re.compile(rb"\x10.{1,4}\0(?:\x04MQTT|\x06MQIsdp)([^\x04])", re.DOTALL)
"""A CONNECT packet as far as its protocol level, if that is not 3.1.1's."""
OPENING_BYTES = 14
VERSIONS = {3: "MQTT 3.1", 5: "MQTT 5"}
UNACCEPTABLE_VERSION = b"\x20\x02\x00\x01"
"""The CONNACK that rule MQTT-3.1.2-2 asks for."""

log = logging.getLogger(__name__)


class Line(StreamReaderAdapter, StreamWriterAdapter):  # type: ignore[misc]
    """One client's socket, in both directions."""

    def __init__(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, refusals: Complaints
    ) -> None:
        StreamReaderAdapter.__init__(self, reader)
        StreamWriterAdapter.__init__(self, writer)
        self.transport = writer.transport
        self.session: Session | None = None
        """None until the client has been let in."""
        self._heard = perf_counter()
        self._opening, self._refusals = b"", refusals

    @property
    def backlog(self) -> int:
        return self.transport.get_write_buffer_size()

    @property
    def frozen(self) -> bool:
        """MQTT allows one and a half times the keep-alive."""
        patience = 1.5 * self.session.keep_alive if self.session else GREETING_SECONDS
        return perf_counter() - self._heard > (patience or math.inf)

    async def read(self, n: int = -1) -> bytes:
        if n > MAX_PAYLOAD_BYTES:
            log.warning("cut off a client that sent over %d MB at once", MAX_PAYLOAD_BYTES >> 20)
            self.transport.abort()
        session = self.session
        if n == 1:
            # A packet begins. amqtt would read on before it had handled the last.
            await asyncio.sleep(0)
        # Reading no faster than messages are passed on leaves a fast publisher to TCP.
        while session and session.delivered_message_queue.qsize():
            if self.transport.is_closing():
                break
            await asyncio.sleep(0)
        data: bytes = await super().read(n)
        if session:
            self._heard = perf_counter()
        elif len(self._opening) < OPENING_BYTES:
            self._opening += data[:OPENING_BYTES]
            self._refuse_other_versions()
        return data

    def _refuse_other_versions(self) -> None:
        """amqtt would first read the whole packet as 3.1.1, and wait for bytes that never come."""
        if found := OTHER_VERSION.match(self._opening):
            version = VERSIONS.get(ord(found[1]), "another MQTT")
            self._refusals.warn(
                f"refused a client that speaks {version}: set it to MQTT 3.1.1, "
                "or use a broker of your own with --broker"
            )
            self.write(UNACCEPTABLE_VERSION)
            raise MQTTError(version)

    def write(self, data: bytes) -> None:
        if not self.transport.is_closing():
            self.transport.write(data)

    async def drain(self) -> None:
        """No one waits for a subscriber."""

    async def close(self) -> None:
        self.transport.close()


class EmbeddedBroker(broker.Broker):  # type: ignore[misc]
    """Serves a listening socket inside `async with`. With a `login`, no other is let in."""

    def __init__(
        self, listener: socket.socket, settings: EmbeddedSettings, login: tuple[str, str] | None
    ) -> None:
        logging.getLogger("amqtt").setLevel(logging.CRITICAL)
        listeners = {"default": {"type": "external"}}
        super().__init__({"listeners": listeners, "plugins": {}, "session_expiry_interval": 0})
        self._listener, self._settings, self._login = listener, settings, login
        self._lines: dict[Line, asyncio.Task[Any] | None] = {}
        self._refusals = Complaints(log)

    async def __aenter__(self) -> Self:
        await self.start()
        await self.retain_message(None, EMBEDDED, b"true")
        self._server = await asyncio.start_server(self._serve, sock=self._listener)
        self._watchdog = asyncio.create_task(self._cut_off_the_frozen())
        return self

    async def __aexit__(self, *error: object) -> None:
        self._server.close()
        self._watchdog.cancel()
        for line in self._lines:
            line.transport.close()
        for _ in range(2):
            if tasks := [task for task in self._lines.values() if task]:
                await asyncio.wait(tasks, timeout=FLUSH_SECONDS)
            for line in self._lines:
                line.transport.abort()
        await self.shutdown()

    async def add_subscription(self, subscription: tuple[str, int], session: Session) -> int:
        return int(await super().add_subscription((subscription[0], 0), session))

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        line = Line(reader, writer, self._refusals)
        self._lines[line] = asyncio.current_task()
        try:
            if len(self._lines) <= MAX_CLIENTS:
                # asyncio sets this only on sockets that it made itself.
                writer.get_extra_info("socket").setsockopt(
                    socket.IPPROTO_TCP, socket.TCP_NODELAY, 1
                )
                await self.external_connected(line, line, "default")
        except Exception as error:
            log.debug("dropped a client of the embedded broker: %r", error)
        finally:
            del self._lines[line]
            line.transport.abort()
            session = line.session
            if session and self.sessions.get(session.client_id or "", (None,))[0] is session:
                await self._cleanup_session(session.client_id or "")

    async def _handle_client_session(self, line: Any, *args: Any) -> None:
        _, session, handler, *_ = args
        if self._login and not all(
            hmac.compare_digest((given or "").encode(), wanted.encode())
            for given, wanted in zip((session.username, session.password), self._login, strict=True)
        ):
            # amqtt would first evict any client with the same id, and then keep the stranger's.
            handler.attach(session, line, line)
            await handler.mqtt_connack_authorize(False)
            return
        line.session = session
        await super()._handle_client_session(line, *args)

    async def _authenticate(self, *_: Any) -> bool:
        return True

    async def _broadcast_message(
        self,
        session: Session | None,
        topic: str | None,
        data: bytes | bytearray | None,
        force_qos: int | None = None,
    ) -> None:
        lines = {
            handler.writer
            for pattern, subscribers in self.subscriptions.items()
            if self._matches(topic or "", pattern)
            for subscriber, _ in subscribers
            if (handler := self._get_handler(subscriber))
        }
        if not (lines and topic):
            return
        packet = PublishPacket.build(topic, bytes(data or b""), None, False, 0, False).to_bytes()
        for line in lines:
            if isinstance(line, Line):
                line.write(packet)
                if line.backlog:
                    self._limit_backlog()

    async def _publish_retained_messages_for_subscription(
        self, subscription: tuple[str, int], session: Session
    ) -> None:
        # amqtt would greet each new client with the state that anyone else has subscribed to.
        pattern = subscription[0]
        if any(subscriber is session for subscriber, _ in self.subscriptions.get(pattern, ())):
            await super()._publish_retained_messages_for_subscription((pattern, 0), session)

    def _limit_backlog(self) -> None:
        if sum(line.backlog for line in self._lines) > self._settings.max_backlog:
            slowest = max(self._lines, key=lambda line: line.backlog)
            log.warning("cut off a subscriber that was %d kB behind", slowest.backlog // 1000)
            slowest.transport.abort()

    async def _cut_off_the_frozen(self) -> None:
        while True:
            await asyncio.sleep(1)
            self._limit_backlog()
            for line in self._lines:
                if line.frozen:
                    line.transport.abort()
