"""Events as OSC over UDP: the address is the topic, and every argument but a name is a number.

Times go out as delays, since a 32-bit float cannot hold the stream's clock after a few days.
"""

import asyncio
import logging
import re
import socket
from collections.abc import Sequence
from functools import lru_cache
from typing import Self, get_args
from urllib.parse import urlsplit

from pythonosc.osc_message_builder import build_msg
from pythonosc.udp_client import UDPClient

from motivic import Event, events
from motivic_stream.complaints import Complaints
from motivic_stream.errors import MotivicError
from motivic_stream.mqtt.topics import topic
from motivic_stream.outputs import Output

log = logging.getLogger(__name__)

LEVELS = ("segment", "phrase")
MOTIVE_PHASES = get_args(events.Phase)
CYCLE_PHASES = ("started", "changed", "ended")
MODES, TRIADS = get_args(events.Mode), get_args(events.Triad)
ACCOMPANIMENT = -1
WHOLE_SOURCE = 0, ACCOMPANIMENT
"""The channel and the line of an event that has neither."""
LOOKUP_PERIOD = 10.0
"""Seconds between look-ups of the host, which may boot later or change its address."""


def arguments(event: Event) -> list[float | str] | None:
    """An event's OSC arguments, each always of one type; None if it is not sent."""
    rest: list[float | str]
    match event:
        case events.Note():
            rest = [event.pitch, event.velocity]
        case events.Release():
            rest = [event.pitch, float(event.t - event.onset)]
        case events.Boundary():
            rest = [LEVELS.index(event.level), float(event.strength), event.pitch]
        case events.Silence():
            rest = [float(event.t - event.since)]
        case events.Ending():
            rest = [len(event.notes), float(event.t - event.notes[0][0])]
        case events.Motive():
            remaining = event.expected[-1][0] - event.t if event.expected else 0
            rest = [event.id, MOTIVE_PHASES.index(event.phase), event.count, float(event.salience)]
            rest += [float(max(remaining, 0)), event.variation.transposition]
            rest += [float(event.variation.tempo), float(event.variation.similarity)]
        case events.Expectation():
            rest = [event.id, float(max(event.end - event.t, 0))]
        case events.Cycle():
            rest = [event.id, CYCLE_PHASES.index(event.phase), event.period, event.rounds]
        case events.Forgotten():
            rest = [event.id]
        case events.Levels():
            levels = event.familiarity, event.surprise, event.progress, event.density
            rest = [*map(float, levels), float(event.loudness)]
        case events.Beat():
            pulse = event.bpm, event.next - event.t, event.confidence
            return [*WHOLE_SOURCE, event.number or 0, *map(float, pulse)]
        case events.Key():
            mode = MODES.index(event.mode)
            return [*WHOLE_SOURCE, event.tonic, mode, float(event.confidence), event.name]
        case events.Chord():
            numbers = event.root, TRIADS.index(event.triad) if event.triad else None, event.bass
            return [*WHOLE_SOURCE, *[-1 if n is None else n for n in numbers], event.name or ""]
        case events.Section():
            how = float(event.t - event.since), event.transposition, float(event.tempo)
            return [*WHOLE_SOURCE, event.id, event.count, *how, event.name or ""]
        case events.Marker():
            return [*WHOLE_SOURCE, event.number, float(event.at), event.name, event.piece]
        case events.Position():
            values = event.at, event.tempo, event.confidence, event.next_in
            return [*WHOLE_SOURCE, *[-1.0 if value is None else float(value) for value in values]]
        case _:
            return None
    return [event.channel, ACCOMPANIMENT if event.line is None else event.line, *rest]


@lru_cache(maxsize=4096)
def address(source: str, type: str) -> str:
    """The topic, but with `_` for each character that OSC forbids."""
    return "/" + re.sub(r"[^!-~]|[#*,?\[\]{}]", "_", topic(source, type))


class Osc(Output):
    """Sends to one `HOST:PORT`, which may be a broadcast address."""

    def __init__(self, target: str) -> None:
        super().__init__()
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
        self._complaints = Complaints(log)

    async def __aenter__(self) -> Self:
        await self._look_up()
        self._following = asyncio.create_task(self._follow_host())
        return self

    async def __aexit__(self, *error: object) -> None:
        self._following.cancel()
        if self._client:
            self._client.close()

    def send(self, events: Sequence[Event]) -> None:
        for event in events:
            if (values := arguments(event)) is None:
                continue
            if self._client is None:
                self.dropped["osc_unsent"] += 1
                continue
            try:
                self._client.send(build_msg(address(event.source, event.type), values))
            except OSError as error:
                self.dropped["osc_unsent"] += 1
                self._complaints.warn(f"cannot send OSC to {self._host}: {error.strerror}")

    async def _follow_host(self) -> None:
        while True:
            await asyncio.sleep(LOOKUP_PERIOD)
            await self._look_up()

    async def _look_up(self) -> None:
        loop = asyncio.get_running_loop()
        try:
            found = await loop.getaddrinfo(self._host, self._port, type=socket.SOCK_DGRAM)
            # IPv4 first: most OSC programs listen on nothing else, even on `localhost`.
            ip = str(min(found, key=lambda entry: entry[0] != socket.AF_INET)[4][0])
            if ip == self._ip:
                return
            client = UDPClient(ip, self._port, allow_broadcast=True)
        except OSError as error:
            self._complaints.warn(f"waiting for the OSC host {self._host}: {error.strerror}")
            return
        if self._client:
            self._client.close()
        self._client, self._ip = client, ip
