"""Connections to a broker that come back by themselves."""

import asyncio
import logging
import ssl
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager, suppress
from typing import ClassVar

import aiomqtt
from aiomqtt.exceptions import MqttConnectError

from motivic_stream.errors import MotivicError
from motivic_stream.mqtt.broker import Broker
from motivic_stream.mqtt.client import Client

RETRY_SECONDS = 0.25
REFUSED_RETRY_SECONDS = 1.0

log = logging.getLogger(__name__)


class Refused(MotivicError):
    """The broker is there, but the password or a certificate is wrong."""


class Reconnector:
    """Makes one connection after another, and logs each outage and each recovery once."""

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
        client = await self._keep_trying()
        try:
            yield client
        except aiomqtt.MqttError:
            self._report(f"lost the broker at {self.broker}")
        finally:
            client.abort()

    async def _keep_trying(self) -> Client:
        while True:
            first, self._tried = not self._tried, True
            if not first:
                await asyncio.sleep(RETRY_SECONDS)
            try:
                client = await connect_once(self.broker, self._will)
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


async def connect_once(broker: Broker, will: aiomqtt.Will | None = None) -> Client:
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
    """Connect once, and see whether a topic is `retained` there. Raises as `connect_once` does."""
    client = await connect_once(broker)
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
    reconnector = Reconnector(
        Broker.parse(broker) if isinstance(broker, str) else broker, patient=patient
    )
    filters = [(name, 0) for name in topics]
    while True:
        async with reconnector.connect() as client:
            await client.subscribe(filters)
            on_connection(True)
            async for message in client.incoming():
                yield message
        on_connection(False)
