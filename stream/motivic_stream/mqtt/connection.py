"""Connections to a broker that come back by themselves."""

import asyncio
import logging
import secrets
import socket
import ssl
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager

import aiomqtt
from aiomqtt.exceptions import MqttConnectError

from motivic_stream.errors import MotivicError
from motivic_stream.mqtt.broker import Broker

__all__ = ["Broker", "Client", "Dialler", "Refused", "subscribe"]

RETRY_SECONDS = 0.25
REFUSED_RETRY_SECONDS = 1.0
TIMEOUT_SECONDS = 5.0
KEEPALIVE_SECONDS = 5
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

    async def round_trip(self) -> None:
        """Wait until the broker has read all that was posted, with nothing for others to see."""
        await self.unsubscribe("motivic/receipt")

    def abort(self) -> None:
        """Close the socket at once. Unless it was told goodbye, the broker sends the will."""
        self._client._sock_close()
        for outcome in (self._connected, self._disconnected):
            if outcome.done() and not outcome.cancelled():
                outcome.exception()  # or asyncio logs that nobody looked at it


class Dialler:
    """Makes one connection after another, and logs each change of fortune once."""

    def __init__(self, broker: Broker, will: aiomqtt.Will | None = None) -> None:
        self.broker, self._will = broker, will
        self.problem: str | None = None
        """Why the last try failed; None before the first, and while connected."""
        self._tried = False

    @asynccontextmanager
    async def connect(self) -> AsyncIterator[Client]:
        """Wait for a connection. Losing it ends the block quietly.

        Raises `Refused` if the very first try is turned away, since waiting will not help.
        """
        client = await self._dial()
        try:
            yield client
        except* aiomqtt.MqttError:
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
                if first:
                    raise
                self._report(str(error))
                await asyncio.sleep(REFUSED_RETRY_SECONDS)
            except MotivicError as error:
                if self.problem is None:
                    self._report(str(error))
            else:
                if self.problem:
                    log.info("connected to the broker at %s", self.broker)
                self.problem = None
                return client

    def _report(self, problem: str) -> None:
        if problem != self.problem:
            log.warning("%s; trying again until it answers", problem)
        self.problem = problem


async def dial(broker: Broker, will: aiomqtt.Will | None = None) -> Client:
    """Try once. Raises `Refused`, or MotivicError if no broker answers."""
    client = Client(broker, will)
    try:
        return await client.__aenter__()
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


async def subscribe(
    broker: Broker | str,
    topics: Iterable[str],
    on_connection: Callable[[bool], None] = lambda connected: None,
) -> AsyncGenerator[aiomqtt.Message, None]:
    """Yield the messages on these topics for ever, through any number of outages.

    `on_connection` is told True once subscribed, and False at each loss. Raises `Refused`.
    """
    dialler = Dialler(Broker.parse(broker) if isinstance(broker, str) else broker)
    filters = [(name, 0) for name in topics]
    while True:
        async with dialler.connect() as client:
            await client.subscribe(filters)
            on_connection(True)
            async for message in client.messages:
                yield message
        on_connection(False)
