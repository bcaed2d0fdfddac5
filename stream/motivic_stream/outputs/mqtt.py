"""Events and state out over MQTT, and control requests in."""

import asyncio
from collections.abc import Sequence
from contextlib import AsyncExitStack
from functools import partial
from typing import Self

import aiomqtt
import msgspec

from motivic import Event
from motivic.commands import Command
from motivic_stream.config import Config
from motivic_stream.mqtt.choice import open_broker
from motivic_stream.mqtt.publisher import Publisher
from motivic_stream.mqtt.topics import parse_topic, topic
from motivic_stream.outputs import Output
from motivic_stream.requests import Obey, answer
from motivic_stream.state import TOPICS, State, encode_state

_encode = msgspec.json.Encoder().encode


class Mqtt(Output):
    """Opens the broker too, which may mean starting it."""

    def __init__(self, config: Config, *, needs_broker: bool) -> None:
        super().__init__()
        self._settings = config.mqtt
        self._opening = open_broker(config.mqtt, config.embedded, may_be_absent=not needs_broker)
        self.publishers: dict[str, Publisher] = {}
        self.flushed = False
        """Whether, on closing, the broker was there to take the last events."""

    def add_source(self, source: str, obey: Obey) -> None:
        obey = obey if self._settings.control else _refuse
        requests = topic(source, "request/+"), partial(self._respond, source, obey)
        self.publishers[source] = Publisher(
            self.broker, self._settings, topic(source, "status"), self.dropped, requests
        )

    async def remove_source(self, source: str) -> None:
        await self.publishers[source].close()
        del self.publishers[source]

    async def __aenter__(self) -> Self:
        self._stack = AsyncExitStack()
        self.broker = await self._stack.enter_async_context(self._opening)
        return self

    async def __aexit__(self, *error: object) -> None:
        async with self._stack:
            closing = [publisher.close() for publisher in self.publishers.values()]
            self.flushed = all(await asyncio.gather(*closing))

    def send(self, events: Sequence[Event]) -> None:
        source = events[0].source
        send = self.publishers[source].send
        for event in events:
            send(topic(source, event.type), _encode(event))

    def retain(self, source: str, state: State) -> None:
        self.publishers[source].retain(topic(source, TOPICS[type(state)]), encode_state(state))

    async def _respond(self, source: str, obey: Obey, request: aiomqtt.Message) -> None:
        publisher = self.publishers[source]
        action = parse_topic(request.topic.value)[1].removeprefix("request/")
        response = await answer(action, request.payload, obey)
        publisher.send(topic(source, f"response/{action[:100]}"), _encode(response))


async def _refuse(command: Command) -> None:
    raise ValueError("remote control is turned off, by `mqtt.control`")
