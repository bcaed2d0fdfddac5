"""Connections to a broker that come back by themselves."""

import asyncio
import logging
import secrets
import socket
import ssl
import threading
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager, suppress
from time import perf_counter
from typing import ClassVar

import aiomqtt
from aiomqtt.exceptions import MqttConnectError

from motivic_stream.errors import MotivicError
from motivic_stream.mqtt.broker import Broker

RETRY_SECONDS = 0.25
REFUSED_RETRY_SECONDS = 1.0
TIMEOUT_SECONDS = 5.0
KEEPALIVE_SECONDS = 5
TURN_SECONDS = 0.005
"""How long a reader may keep the loop to itself, however much work each message is."""
READ_AHEAD = 256
MAX_INCOMING = 50_000
"""Messages that may wait for a slow reader; later ones are discarded."""

log = logging.getLogger(__name__)
# The libraries would log each failure of each retry; `Dialler` says it once.
_library_log = logging.Logger("aiomqtt", logging.CRITICAL)


class Refused(MotivicError):
    """The broker is there, but the password or a certificate is wrong."""


class Client(aiomqtt.Client):
    """One connection, with an id of its own and no delay on small packets."""

    def __init__(self, broker: Broker, will: aiomqtt.Will | None = None) -> None:
        self._loop_thread = threading.get_ident()
        super().__init__(
            broker.host,
            broker.port,
            username=broker.username,
            password=broker.password,
            tls_context=broker.tls,
            identifier=f"motivic{secrets.token_hex(8)}",
            will=will,
            logger=_library_log,
            timeout=TIMEOUT_SECONDS,
            keepalive=KEEPALIVE_SECONDS,
            max_queued_incoming_messages=MAX_INCOMING,
            socket_options=[(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)],
        )

    def post(self, topic: str, payload: bytes, *, retain: bool = False) -> None:
        """Publish without waiting. `publish` spends several turns of the loop on each message."""
        self._client.publish(topic, payload, qos=int(retain), retain=retain)

    async def incoming(self) -> AsyncIterator[aiomqtt.Message]:
        """As `messages`, which takes several turns of the loop over each, even in a backlog."""
        async for message in self.messages:
            turn_ends = perf_counter() + TURN_SECONDS
            yield message
            self._read_ahead()
            while not self._queue.empty() and perf_counter() < turn_ends:
                yield self._queue.get_nowait()

    def _read_ahead(self) -> None:
        """A backlog left in the socket would hold up the keep-alive's answer behind it."""
        for waiting in range(self._queue.qsize(), MAX_INCOMING)[:READ_AHEAD]:
            self._client.loop_read()
            if self._queue.qsize() == waiting:
                break

    async def round_trip(self) -> None:
        """Wait until the broker has read all that was posted, with nothing for others to see."""
        await self.unsubscribe("motivic/receipt")

    def say_goodbye(self) -> None:
        """Disconnect, with no will and no waiting."""
        self._client.on_socket_register_write = None  # so paho writes now, and not next turn
        self._client.disconnect()

    def abort(self) -> None:
        """Close the socket at once. Unless it was told goodbye, the broker sends the will."""
        self._client._sock_close()
        for outcome in (self._connected, self._disconnected):
            if outcome.done() and not outcome.cancelled():
                outcome.exception()  # or asyncio logs that nobody looked at it

    def _on_socket_register_write(self, client: object, userdata: object, sock: object) -> None:
        # aiomqtt's own way watches the socket first, a turn later, when it may be closed.
        if threading.get_ident() == self._loop_thread:
            self._loop.call_soon(self._write)
        else:
            self._loop.call_soon_threadsafe(self._write)

    def _write(self) -> None:
        self._client.loop_write()
        if self._client.want_write() and (sock := self._client.socket()):
            self._loop.add_writer(sock.fileno(), self._write)


class Dialler:
    """Makes one connection after another, and logs each change of fortune once."""

    _problems: ClassVar[dict[str, str]] = {}
    """By broker, and shared, so that thirty sources do not report one outage thirty times."""

    def __init__(
        self, broker: Broker, will: aiomqtt.Will | None = None, *, patient: bool = False
    ) -> None:
        self.broker, self._will, self._patient = broker, will, patient
        self._tried = False

    @asynccontextmanager
    async def connect(self) -> AsyncIterator[Client]:
        """Wait for a connection. Losing it ends the block quietly.

        Unless `patient`, raises `Refused` if the very first try is turned away.
        """
        client = await self._dial()
        try:
            yield client
        except aiomqtt.MqttError:
            self._report(f"lost the broker at {self.broker}")
        finally:
            client.abort()

    async def _dial(self) -> Client:
        while True:
            first, self._tried = not self._tried, True
            if not first:
                await asyncio.sleep(RETRY_SECONDS)
            try:
                client = await dial(self.broker, self._will)
            except Refused as error:
                if first and not self._patient:
                    raise
                self._report(str(error))
                await asyncio.sleep(REFUSED_RETRY_SECONDS)
            except MotivicError as error:
                if str(self.broker) not in self._problems:
                    self._report(str(error))
            else:
                if self._problems.pop(str(self.broker), None):
                    log.info("connected to the broker at %s", self.broker)
                return client

    def _report(self, problem: str) -> None:
        if problem != self._problems.get(str(self.broker)):
            log.warning("%s; trying again until it answers", problem)
        self._problems[str(self.broker)] = problem


async def dial(broker: Broker, will: aiomqtt.Will | None = None) -> Client:
    """Try once. Raises `Refused`, or MotivicError if no broker answers."""
    client = Client(broker, will)
    try:
        return await client.__aenter__()
    except asyncio.CancelledError:
        client.abort()
        raise
    except aiomqtt.MqttError as error:
        client.abort()
        if isinstance(error, MqttConnectError) and error.rc != "Server unavailable":
            raise Refused(
                f"the broker at {broker} refused us ({error.rc}): check the user name and password"
            ) from None
        if isinstance(cause := error.__context__, ssl.SSLCertVerificationError):
            raise Refused(
                f"cannot trust the broker at {broker} ({cause.verify_message}): "
                "check its host name, and `mqtt.ca_file`"
            ) from None
        reason = getattr(cause, "strerror", None) or error
        raise MotivicError(f"no broker answers at {broker} ({reason})") from None


async def check(broker: Broker, retained: str | None = None) -> bool:
    """Connect once, and see whether a topic is `retained` there. Raises as `dial` does."""
    client = await dial(broker)
    try:
        with suppress(aiomqtt.MqttError):
            if retained:
                await client.subscribe(retained)
                await client.round_trip()
            client.say_goodbye()
        return len(client.messages) > 0
    finally:
        client.abort()


async def subscribe(
    broker: Broker | str,
    topics: Iterable[str],
    on_connection: Callable[[bool], None] = lambda connected: None,
    *,
    patient: bool = False,
) -> AsyncGenerator[aiomqtt.Message]:
    """Yield the messages on these topics for ever, through any number of outages.

    `on_connection` is told True once subscribed, and False at each loss. Unless `patient`,
    raises `Refused` if the first try is turned away.
    """
    dialler = Dialler(Broker.parse(broker) if isinstance(broker, str) else broker, patient=patient)
    filters = [(name, 0) for name in topics]
    while True:
        async with dialler.connect() as client:
            await client.subscribe(filters)
            on_connection(True)
            async for message in client.incoming():
                yield message
        on_connection(False)
