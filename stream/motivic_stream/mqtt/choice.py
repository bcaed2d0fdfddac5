"""Which broker to use: the one that was named, one that already runs here, or the embedded one."""

import asyncio
import errno
import logging
import os
import socket
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, suppress
from ipaddress import IPv4Address, IPv6Address, ip_address

from motivic_stream.errors import MotivicError
from motivic_stream.mqtt.broker import PASSWORD_VARIABLE, Broker, credentials
from motivic_stream.mqtt.connection import Refused, check
from motivic_stream.mqtt.settings import EmbeddedSettings, MqttSettings
from motivic_stream.mqtt.topics import EMBEDDED
lazy from motivic_stream.mqtt.embedded import EmbeddedBroker

log = logging.getLogger(__name__)

STAND_BY_SECONDS = 0.5

type Address = IPv4Address | IPv6Address


def open_broker(
    settings: MqttSettings, embedded: EmbeddedSettings, *, may_be_absent: bool
) -> AbstractAsyncContextManager[Broker]:
    """A wrong password or certificate is an error even if the broker `may_be_absent`."""
    if settings.broker is None:
        return _local(settings, embedded)
    return _named(Broker.parse(settings.broker, settings), may_be_absent)


@asynccontextmanager
async def _named(broker: Broker, may_be_absent: bool) -> AsyncIterator[Broker]:
    try:
        await check(broker)
    except MotivicError as error:
        if isinstance(error, Refused) or not may_be_absent:
            raise
    else:
        log.info("publishing to %s", broker)
    yield broker


@asynccontextmanager
async def _local(settings: MqttSettings, embedded: EmbeddedSettings) -> AsyncIterator[Broker]:
    username, password = credentials(settings)
    address, port = _address(embedded.host), embedded.port
    if not (address.is_loopback or password):
        raise MotivicError(
            f"a broker on {embedded.host} can be reached by others, so it needs a password: "
            f"set {PASSWORD_VARIABLE} or `mqtt.password_file`"
        )
    loopback = "127.0.0.1" if address.version == 4 else "::1"
    host = loopback if address.is_unspecified else str(address)

    async def start(listener: socket.socket) -> Broker:
        login = (username, password) if username and password else None
        server = await stack.enter_async_context(EmbeddedBroker(embedded, login))
        await server.serve_tcp(listener)
        broker = Broker(host, listener.getsockname()[1], username, password)
        log.info("started a broker at %s", broker)
        if (wanted := embedded.websocket_port) is not None:
            listener = _listen_on_any(address, host, wanted)
            await server.serve_websocket(listener)
            log.info("for browsers: ws://%s", Broker(host, listener.getsockname()[1]).address)
        return broker

    async def stand_by() -> None:
        while not (listener := _listen(address, port)):
            await asyncio.sleep(STAND_BY_SECONDS)
        await start(listener)

    async with AsyncExitStack() as stack:
        if not _answers(host, port) and (listener := _listen(address, port)):
            broker = await start(listener)
        else:
            broker = Broker(host, port, username, password)
            # Another Motivic's broker ends with it. Any other's port is never ours to take.
            if await _is_embedded(broker):
                stack.callback(asyncio.create_task(stand_by()).cancel)
            log.info("a broker already answers at %s, so it is used", broker)
        login = f' -u "{username}" -P PASSWORD' if password else ""
        log.info(
            'to subscribe: mosquitto_sub -h %s -p %d%s -v -t "motivic/#"', host, broker.port, login
        )
        yield broker


async def _is_embedded(broker: Broker) -> bool:
    try:
        return await check(broker, EMBEDDED)
    except MotivicError as error:
        raise MotivicError(
            f"port {broker.port} is taken, and {error}; "
            "name a broker with --broker, or set another `embedded.port`"
        ) from None


def _address(host: str) -> Address:
    try:
        return ip_address("127.0.0.1" if host == "localhost" else host)
    except ValueError:
        raise MotivicError(f"`embedded.host` must be an IP address, not {host!r}") from None


def _answers(host: str, port: int) -> bool:
    """Asked first, as macOS and Windows let us take loopback from a server on every interface."""
    if port:
        with suppress(OSError), socket.create_connection((host, port), timeout=0.2):
            return True
    return False


def _listen_on_any(address: Address, host: str, wanted: int) -> socket.socket:
    """The WebSocket's port or, since a show must start without it, any free one."""
    with suppress(MotivicError):
        if not _answers(host, wanted) and (listener := _listen(address, wanted)):
            return listener
    log.warning(
        "port %d is not free, so browsers get another: to choose it, set `embedded.websocket`",
        wanted,
    )
    return _bind(address, 0)


def _listen(address: Address, port: int) -> socket.socket | None:
    """None if the port is taken."""
    try:
        return _bind(address, port)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            return None
        reason = os.strerror(error.errno or 0)
        raise MotivicError(f"cannot start a broker on {address}, port {port}: {reason}") from None


def _bind(address: Address, port: int) -> socket.socket:
    family = socket.AF_INET if address.version == 4 else socket.AF_INET6
    return socket.create_server((str(address), port), family=family)
