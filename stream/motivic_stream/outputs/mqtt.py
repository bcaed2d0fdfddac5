"""Events and state out over MQTT, and control requests in."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial

import aiomqtt
import msgspec

from motivic import Event
from motivic_stream.mqtt.broker import Broker
from motivic_stream.mqtt.payloads import Response
from motivic_stream.mqtt.publisher import Publisher
from motivic_stream.mqtt.settings import MqttSettings
from motivic_stream.mqtt.topics import parse_topic, topic
from motivic_stream.outputs import Output
from motivic_stream.state import TOPICS, State

Answer = Callable[[str, bytes], Response]
"""Takes a request's action and payload."""

_encode = msgspec.json.Encoder().encode


class Mqtt(Output):
    def __init__(self, broker: Broker, settings: MqttSettings) -> None:
        super().__init__()
        self.broker, self._settings = broker, settings
        self.publishers: dict[str, Publisher] = {}
        self.flushed = False
        """Whether, on closing, the broker was there to take the last events."""

    def add_source(self, source: str, answer: Answer) -> None:
        requests = topic(source, "request/+"), partial(self._respond, source, answer)
        self.publishers[source] = Publisher(
            self.broker, self._settings, topic(source, "status"), self.dropped, requests
        )

    async def __aexit__(self, *error: object) -> None:
        self.flushed = all(await asyncio.gather(*(p.close() for p in self.publishers.values())))

    def send(self, events: Sequence[Event]) -> None:
        source = events[0].source
        send = self.publishers[source].send
        for event in events:
            send(topic(source, event.type), _encode(event))

    def retain(self, source: str, state: State) -> None:
        self.publishers[source].retain(topic(source, TOPICS[type(state)]), _encode(state))

    def _respond(self, source: str, answer: Answer, request: aiomqtt.Message) -> None:
        action = parse_topic(request.topic.value)[1].removeprefix("request/")
        response = answer(action, request.payload)
        self.publishers[source].send(topic(source, f"response/{action[:100]}"), _encode(response))
