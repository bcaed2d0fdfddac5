"""Sends a port's messages to a broker as they are, with their times, for analysis elsewhere."""

import asyncio
import math
from collections import Counter
from collections.abc import Sequence

import msgspec

from motivic_stream.clock import StreamClock
from motivic_stream.mqtt.broker import Broker
from motivic_stream.mqtt.forwarding import MAX_PACKET_MESSAGES, ForwardedMessage, Heartbeat, Packet
from motivic_stream.mqtt.publisher import Publisher
from motivic_stream.mqtt.settings import MqttSettings
from motivic_stream.mqtt.topics import topic
from motivic_stream.state import Input, new_run

QUICK_BEAT, SLOW_BEAT, LEEWAY = 0.05, 1.0, 0.01
"""Seconds between heartbeats in the music and out of it, and by which one may be late."""
MUSIC_SECONDS = 10.0
"""By this long after the last message, the analysis has nothing more to time closely."""


class Forwarder:
    """A sink for a port. The messages that come in one turn of the loop travel together."""

    def __init__(self, source: str, broker: Broker, settings: MqttSettings) -> None:
        self.dropped: Counter[str] = Counter()
        self._clock = StreamClock()
        self.publisher = Publisher(broker, settings, topic(source, "forwarder"), self.dropped)
        self._source, self._run, self._seq = source, new_run(), 0
        self._batch: list[ForwardedMessage] = []
        self._input = Input(connected=False, name=source, detail="not opened yet")
        self._music_ends = -math.inf
        self._loop = asyncio.get_running_loop()
        self._timer = self._loop.call_later(QUICK_BEAT, self._beat)

    def feed(self, message: Sequence[int], t: float, arrived: float) -> None:
        if not self._batch:
            self._loop.call_soon(self._beat if t > self._music_ends else self._send)
        self._clock.set(t)
        self._music_ends = t + MUSIC_SECONDS
        self._batch.append((t, list(message)))
        if len(self._batch) == MAX_PACKET_MESSAGES:
            self._send()

    def set_input(self, state: Input) -> None:
        if state != self._input:
            self._input = state
            self._beat()
            self.publisher.retain(topic(self._source, "port"), msgspec.json.encode(state))

    async def close(self) -> None:
        await asyncio.sleep(0)  # for the last batch
        self._timer.cancel()
        self._promise(0.0)
        await self.publisher.close()

    def _send(self) -> None:
        if self._batch:
            packet = Packet(run=self._run, seq=self._seq, messages=self._batch)
            self._seq, self._batch = self._seq + len(self._batch), []
            self.publisher.send(topic(self._source, "midi"), msgspec.json.encode(packet))

    def _beat(self) -> None:
        self._send()
        pause = QUICK_BEAT if self._clock.now() < self._music_ends else SLOW_BEAT
        self._timer.cancel()
        self._timer = self._loop.call_later(pause, self._beat)
        self._promise(pause + LEEWAY)

    def _promise(self, seconds: float) -> None:
        if self.publisher.is_keeping_up:
            t = round(self._clock.now(), 4)
            until = round(t + seconds, 4)
            beat = Heartbeat(run=self._run, seq=self._seq, t=t, until=until, input=self._input)
            self.publisher.send(topic(self._source, "heartbeat"), msgspec.json.encode(beat))
