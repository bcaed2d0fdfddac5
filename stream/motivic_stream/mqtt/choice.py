"""Which broker to use: the one that was named, one that already runs here, or the embedded one."""

import errno
import ipaddress
import logging
import os
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from motivic_stream.errors import MotivicError
from motivic_stream.mqtt.broker import PASSWORD_VARIABLE, Broker, credentials
from motivic_stream.mqtt.connection import Refused, check
from motivic_stream.mqtt.settings import EmbeddedSettings, MqttSettings

log = logging.getLogger(__name__)


@asynccontextmanager
async def open_broker(
    settings: MqttSettings, embedded: EmbeddedSettings, *, may_be_absent: bool
) -> AsyncIterator[Broker]:
    """A wrong password or certificate is an error even if the broker `may_be_absent`."""
    if settings.broker is not None:
        broker = Broker.parse(settings.broker, settings)
        try:
            await check(broker)
        except MotivicError as error:
            if isinstance(error, Refused) or not may_be_absent:
                raise
        else:
            log.info("publishing to %s", broker)
        yield broker
        return

    username, password = credentials(settings)
    address = _address(embedded.host)
    if not (address.is_loopback or password):
        raise MotivicError(
            f"a broker on {embedded.host} can be reached by others, so it needs a password: "
            f"set {PASSWORD_VARIABLE} or `mqtt.password_file`"
        )
    loopback = "127.0.0.1" if address.version == 4 else "::1"
    host = loopback if address.is_unspecified else str(address)
    if not (listener := _listen(address, host, embedded.port)):
        broker = Broker(host, embedded.port, username, password)
        try:
            await check(broker)
        except MotivicError as error:
            raise MotivicError(
                f"port {embedded.port} is taken, and {error}; "
                "name a broker with --broker, or set another `embedded.port`"
            ) from None
        log.info("a broker already answers at %s, so it is used", broker)
        _say_how_to_subscribe(broker)
        yield broker
        return

    from motivic_stream.mqtt.embedded import EmbeddedBroker

    login = (username, password) if username and password else None
    async with EmbeddedBroker(listener, embedded, login):
        broker = Broker(host, listener.getsockname()[1], username, password)
        log.info("started a broker at %s", broker)
        _say_how_to_subscribe(broker)
        yield broker


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address:
    try:
        return ipaddress.ip_address("127.0.0.1" if host == "localhost" else host)
    except ValueError:
        raise MotivicError(f"`embedded.host` must be an IP address, not {host!r}") from None


def _listen(
    address: ipaddress.IPv4Address | ipaddress.IPv6Address, host: str, port: int
) -> socket.socket | None:
    """None if the port is taken."""
    family = socket.AF_INET if address.version == 4 else socket.AF_INET6
    try:
        with socket.socket(family) as probe:
            # macOS and Windows would let us take loopback from a server on every interface.
            probe.settimeout(0.2)
            if port and probe.connect_ex((host, port)) == 0:
                return None
        return socket.create_server((str(address), port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            return None
        reason = os.strerror(error.errno or 0)
        raise MotivicError(f"cannot start a broker on {address}, port {port}: {reason}") from None


def _say_how_to_subscribe(broker: Broker) -> None:
    login = f" -u {broker.username} -P PASSWORD" if broker.password else ""
    command = f"mosquitto_sub -h {broker.host} -p {broker.port}{login} -v -t 'motivic/#'"
    log.info("to subscribe: %s", command)
