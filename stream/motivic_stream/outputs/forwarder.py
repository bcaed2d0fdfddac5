"""Sends a port's messages to a broker as they are, with their times, for analysis elsewhere."""

import asyncio
import os
from collections import Counter
from collections.abc import Sequence

import msgspec

from motivic_stream.mqtt.broker import Broker
from motivic_stream.mqtt.payloads import MAX_PACKET_MESSAGES, Packet, Timed
from motivic_stream.mqtt.publisher import Publisher
from motivic_stream.mqtt.settings import MqttSettings
from motivic_stream.mqtt.topics import topic
from motivic_stream.state import Input


class Forwarder:
    """A sink for a port. The messages that come in one turn of the loop travel together."""

    def __init__(self, source: str, broker: Broker, settings: MqttSettings) -> None:
        self.dropped: Counter[str] = Counter()
        self.publisher = Publisher(broker, settings, topic(source, "forwarder"), self.dropped)
        self._source, self._run, self._seq = source, os.urandom(4).hex(), 0
        self._batch: list[Timed] = []
        self._input: Input | None = None

    def feed(self, message: Sequence[int], t: float, arrived: float) -> None:
        if not self._batch:
            asyncio.get_running_loop().call_soon(self._send)
        self._batch.append((t, list(message)))
        if len(self._batch) == MAX_PACKET_MESSAGES:
            self._send()

    def set_input(self, state: Input) -> None:
        if state != self._input:
            self._send()
            self._input = state
            self.publisher.retain(topic(self._source, "port"), msgspec.json.encode(state))

    async def close(self) -> None:
        self._send()
        await self.publisher.close()

    def _send(self) -> None:
        if self._batch:
            packet = Packet(run=self._run, seq=self._seq, messages=self._batch)
            self._seq, self._batch = self._seq + len(self._batch), []
            self.publisher.send(topic(self._source, "midi"), msgspec.json.encode(packet))
