"""Sources from a broker, as `motivic forward` sends them, each with an analyzer of its own."""

import logging
from collections.abc import Sequence
from contextlib import aclosing
from time import perf_counter

import msgspec

from motivic_stream.complaints import Complaints
from motivic_stream.live.clock import StreamClock
from motivic_stream.live.hub import Hub
from motivic_stream.live.performer import Performer
from motivic_stream.mqtt.connection import subscribe
from motivic_stream.mqtt.payloads import MAX_PACKET_BYTES, Packet
from motivic_stream.mqtt.topics import MAX_NAME_LENGTH, ONLINE, parse_topic, topic
from motivic_stream.sources.inlet import CATCH_UP
from motivic_stream.sources.sink import RateLimit, is_of_use
from motivic_stream.state import Input

log = logging.getLogger(__name__)

JITTER_SECONDS = 0.01
"""Timers wait this much longer, for a note of the same chord that the network held up."""

_decode_packet = msgspec.json.Decoder(Packet).decode


class Remote:
    """Follows one forwarder. Notes keep the sender's timing, whatever the network did to it."""

    def __init__(self, performer: Performer, max_rate: int) -> None:
        self._performer, self._limit = performer, RateLimit(max_rate)
        self._run: str | None = None
        self._next, self._offset = 0, 0.0
        self._last: tuple[float, float] | None = None
        self._online = False
        self._port = Input(connected=True, name=performer.name)
        self.show_loss("waiting for `motivic forward`")

    def take(self, kind: str, payload: bytes) -> None:
        """Raises ValueError for a payload that is not what its topic carries."""
        if len(payload) > MAX_PACKET_BYTES:
            raise ValueError(f"over the limit of {MAX_PACKET_BYTES} bytes")
        if kind == "midi":
            self._play(_decode_packet(payload))
        elif kind == "port":
            self._port = msgspec.json.decode(payload, type=Input)
            if self._online:
                self._performer.set_input(self._port)
        elif payload == ONLINE:
            self._online = True
            self._performer.set_input(self._port)
        else:
            self.show_loss("`motivic forward` is offline")

    def count_garbled(self) -> None:
        self._performer.dropped["forward_garbled"] += 1

    def show_loss(self, detail: str) -> None:
        self._online = False
        self._performer.set_input(Input(connected=False, name=self._port.name, detail=detail))

    def _play(self, packet: Packet) -> None:
        performer, now = self._performer, perf_counter()
        if packet.run != self._run:
            # The forwarder's clock has begun again, and ours must not.
            performer.release_all()
            self._offset = round(performer.clock.now() - packet.messages[0][0], 4)
            self._run, self._next, self._last = packet.run, packet.seq, None
        if packet.seq < self._next:
            performer.dropped["forward_repeated"] += len(packet.messages)
            return
        if packet.seq > self._next:
            performer.dropped["forward_lost"] += packet.seq - self._next
            performer.release_all()
        self._next = packet.seq + len(packet.messages)
        due = self._when_due(packet.messages[-1][0], now)
        for t, message in packet.messages:
            if not is_of_use(message):
                continue
            if self._limit.admits(message, now):
                performer.feed(message, round(t + self._offset, 6), due)
            else:
                performer.dropped["input_rate"] += 1

    def _when_due(self, t: float, now: float) -> float:
        """When a packet would have come on the quickest journey so far, to tell how late it is."""
        last_t, last_due = self._last or (t, now)
        self._last = t, min(now, last_due + max(0.0, t - last_t) * CATCH_UP)
        return self._last[1]


async def hear_forwarders(hub: Hub, names: Sequence[str]) -> None:
    """Analyse these sources or, given none, each one that appears, until cancelled."""
    limits, remotes = hub.config.input, dict[str, Remote]()
    crowded, garbled = Complaints(log), Complaints(log)

    def add(name: str) -> None:
        performer = hub.add(name, StreamClock(patience=JITTER_SECONDS))
        remotes[name] = Remote(performer, limits.max_rate)
        log.info("listening to the forwarded source %r", name)

    def on_connection(connected: bool) -> None:
        if not connected:
            for remote in remotes.values():
                remote.show_loss("lost the broker")
        else:
            log.info("waiting for `motivic forward` to send to %s", hub.mqtt.broker)

    for name in dict.fromkeys(names):
        add(name)
    kinds = ("forwarder", "port", "midi")
    topics = [topic(source, kind) for source in names or (None,) for kind in kinds]
    async with aclosing(
        subscribe(hub.mqtt.broker, topics, on_connection, patient=True)
    ) as messages:
        async for message in messages:
            name, kind = parse_topic(message.topic.value)
            if kind == "midi" and message.retain:
                continue
            if name not in remotes:
                if name in hub.mqtt.publishers:
                    crowded.warn(f"ignored the forwarded {name!r}: a port here has that name")
                    continue
                if kind != "midi" and message.payload != ONLINE:
                    continue  # left on the broker by a forwarder that is gone
                if len(remotes) >= limits.max_sources or not 0 < len(name) <= MAX_NAME_LENGTH:
                    crowded.warn(f"ignored {name[:40]!r}: a bad name, or past `input.max_sources`")
                    continue
                add(name)
            try:
                remotes[name].take(kind, message.payload)
            except (ValueError, RecursionError, msgspec.DecodeError) as error:
                remotes[name].count_garbled()
                garbled.warn(f"ignored a payload on {message.topic}: {error}")
