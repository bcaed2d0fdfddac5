"""Sends OSC over UDP to one receiver."""

import asyncio
import logging
import socket
from collections.abc import Sequence
from ipaddress import ip_address
from typing import Self
from urllib.parse import urlsplit

from pythonosc.osc_message_builder import build_msg
from pythonosc.udp_client import UDPClient

from motivic import Event
from motivic_stream.errors import MotivicError
from motivic_stream.outputs import Output
from motivic_stream.outputs.cues.osc_messages import OscMessages
from motivic_stream.outputs.cues.rules import CueRule
from motivic_stream.process.throttled_log import ThrottledLog

log = logging.getLogger(__name__)

LOOKUP_PERIOD = 10.0
"""Seconds between look-ups of the host, which may boot later or change its address."""


class Osc(Output):
    """Sends to one `HOST:PORT`, which may be a broadcast address."""

    def __init__(
        self, target: str, rules: Sequence[CueRule] = (), *, defaults: bool = True
    ) -> None:
        """With `defaults`, it sends every event besides what the `rules` say."""
        super().__init__()
        self._messages = OscMessages(rules, defaults=defaults)
        try:
            url = urlsplit(f"//{target}")
            if not url.hostname or not url.port or url.netloc != target:
                raise ValueError(target)
            url.hostname.encode("idna")
        except ValueError:
            raise MotivicError(
                f"OSC needs HOST:PORT, as in 127.0.0.1:9000, not {target!r}"
            ) from None
        self._host, self._port = url.hostname, url.port
        self._client: UDPClient | None = None
        self._ip: str | None = None
        self._warnings = ThrottledLog(log)

    async def __aenter__(self) -> Self:
        await self._look_up()
        self._following = asyncio.create_task(self._follow_host())
        return self

    async def __aexit__(self, *error: object) -> None:
        self._following.cancel()
        if self._client:
            self._client.close()

    async def remove_source(self, source: str) -> None:
        self._messages.forget(source)

    def send(self, events: Sequence[Event]) -> None:
        for message in (message for event in events for message in self._messages.of(event)):
            if self._client is None:
                self.dropped["osc_unsent"] += 1
                continue
            try:
                self._client.send(build_msg(message.address, message.arguments))
            except OSError as error:
                self.dropped["osc_unsent"] += 1
                self._warnings.warn(f"cannot send OSC to {self._host}: {error.strerror}")

    async def _follow_host(self) -> None:
        while True:
            await asyncio.sleep(LOOKUP_PERIOD)
            await self._look_up()

    async def _look_up(self) -> None:
        loop = asyncio.get_running_loop()
        try:
            found = await loop.getaddrinfo(self._host, self._port, type=socket.SOCK_DGRAM)
            # IPv4 first: most OSC programs listen on nothing else, even on `localhost`.
            ips = [str(host) for *_, (host, *_) in found]
            ip = min(ips, key=lambda ip: ip_address(ip).version)
            if ip == self._ip:
                return
            client = UDPClient(ip, self._port, allow_broadcast=True)
        except OSError as error:
            self._warnings.warn(f"waiting for the OSC host {self._host}: {error.strerror}")
            return
        if self._client:
            self._client.close()
        self._client, self._ip = client, ip
