"""Sources from a broker, as `motivic forward` sends them, each with an analyzer of its own."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import aclosing
from itertools import count
from operator import attrgetter

import msgspec

from motivic_stream.clock import StreamClock
from motivic_stream.live.hub import Hub
from motivic_stream.mqtt.connection import subscribe
from motivic_stream.mqtt.forwarding import MAX_PACKET_BYTES, Heartbeat, Packet
from motivic_stream.mqtt.topics import MAX_NAME_LENGTH, ONLINE, parse_topic, topic
from motivic_stream.process.tasks import together
from motivic_stream.process.throttled_log import ThrottledLog
from motivic_stream.sources.remote import Remote
from motivic_stream.state import Input

log = logging.getLogger(__name__)

JITTER_SECONDS = 0.01
"""Timers wait this much longer, for a note of the same chord that the network held up."""
ANY: Sequence[str | None] = [None]
KINDS = "forwarder", "port", "midi", "heartbeat"

_decode_packet = msgspec.json.Decoder(Packet).decode
_decode_heartbeat = msgspec.json.Decoder(Heartbeat).decode
_HEARD = attrgetter("heard")


async def hear_forwarders(hub: Hub, names: Sequence[str]) -> None:
    """Analyse these sources or, given none, each one that appears, until cancelled."""
    forwarders = Forwarders(hub, names)
    await together([forwarders.listen(), forwarders.watch()])


class Forwarders:
    def __init__(self, hub: Hub, names: Sequence[str]) -> None:
        self._hub, self._names = hub, names
        self._remotes: list[Remote] = []
        self._crowded, self._garbled = ThrottledLog(log), ThrottledLog(log)
        for name in dict.fromkeys(names):
            self._add(name, name)

    async def listen(self) -> None:
        topics = [topic(source, kind) for source in self._names or ANY for kind in KINDS]
        feed = subscribe(self._hub.mqtt.broker, topics, self._on_connection, patient=True)
        async with aclosing(feed) as messages:
            async for message in messages:
                name, kind = parse_topic(message.topic.value)
                if message.retain and kind in ("midi", "heartbeat"):
                    continue
                try:
                    await self._take(name, kind, message.payload)
                except (ValueError, RecursionError, msgspec.DecodeError) as error:
                    for remote in self._called(name)[:1]:
                        remote.performer.dropped["forward_garbled"] += 1
                    self._garbled.warn(f"ignored a payload on {message.topic}: {error}")

    async def watch(self) -> None:
        while True:
            await asyncio.sleep(1)
            for remote in self._remotes:
                remote.check_heartbeat()

    def _on_connection(self, connected: bool) -> None:
        if connected:
            log.info("waiting for `motivic forward` to send to %s", self._hub.mqtt.broker)
        else:
            for remote in self._remotes:
                remote.lose("lost the broker")

    async def _take(self, name: str, kind: str, payload: bytes) -> None:
        """Raises ValueError for a payload that is not what its topic carries."""
        if len(payload) > MAX_PACKET_BYTES:
            raise ValueError(f"over the limit of {MAX_PACKET_BYTES} bytes")
        if kind == "midi":
            packet = _decode_packet(payload)
            if remote := await self._sender(name, packet.run):
                remote.play(packet)
        elif kind == "heartbeat":
            beat = _decode_heartbeat(payload)
            if remote := await self._sender(name, beat.run):
                remote.beat(beat)
        elif kind == "port":
            for remote in self._called(name):
                remote.show_port(msgspec.json.decode(payload, type=Input))
        else:
            await self._show_presence(name, payload == ONLINE)

    async def _show_presence(self, name: str, online: bool) -> None:
        """Forwarders with one name share this topic, so only heartbeats tell which has left."""
        if online and not self._called(name):
            await self._admit(name)
        match self._called(name):
            case [remote] if online:
                remote.come_online()
            case [remote]:
                remote.lose("`motivic forward` is offline")

    async def _sender(self, name: str, run: str) -> Remote | None:
        """A new run is a restart if its name's last run has fallen silent, and else a namesake."""
        remotes = self._called(name)
        known = [remote for remote in remotes if remote.run == run]
        free = known or [remote for remote in remotes if not remote.is_heard]
        return free[0] if free else await self._admit(name)

    async def _admit(self, name: str) -> Remote | None:
        taken, namesakes = self._hub.mqtt.publishers, self._called(name)
        if name in taken and not namesakes:
            self._crowded.warn(f"ignored the forwarded {name!r}: another source has that name")
            return None
        if not (0 < len(name) <= MAX_NAME_LENGTH and await self._make_room()):
            self._crowded.warn(f"ignored {name[:40]!r}: a bad name, or past `input.max_sources`")
            return None
        if not namesakes:
            return self._add(name, name)
        numbered = (f"{name[: MAX_NAME_LENGTH - 6]} {number}" for number in count(2))
        source = next(each for each in numbered if each not in taken)
        log.warning("another forwarder is called %r too: give each its own --name", name)
        return self._add(name, source)

    async def _make_room(self) -> bool:
        """A source that has gone keeps what it has learnt until its place is needed."""
        if len(self._remotes) < self._hub.config.input.max_sources:
            return True
        gone = [each for each in self._remotes if each.is_gone and each.name not in self._names]
        if gone:
            self._remotes.remove(remote := min(gone, key=_HEARD))
            log.info("%r has gone, and gives up its place", remote.performer.name)
            await self._hub.remove(remote.performer)
        return bool(gone)

    def _add(self, name: str, source: str) -> Remote:
        performer = self._hub.add(source, StreamClock(patience=JITTER_SECONDS))
        self._remotes.append(Remote(name, performer, self._hub.config.input.max_rate))
        log.info("listening to the forwarded source %r", source)
        return self._remotes[-1]

    def _called(self, name: str) -> list[Remote]:
        return [remote for remote in self._remotes if remote.name == name]
