"""Joins the monitor to a broker, where anyone may have published anything."""

import asyncio
import logging
import secrets
from functools import partial
from typing import Any, get_args

import msgspec
from msgspec.structs import replace

from motivic import Event
from motivic.commands import Command
from motivic_stream.monitor.server import Monitor
from motivic_stream.mqtt.broker import Broker
from motivic_stream.mqtt.client import Client
from motivic_stream.mqtt.connection import Reconnector
from motivic_stream.mqtt.topics import MAX_NAME_LENGTH, OFFLINE, ONLINE, parse_topic, topic
from motivic_stream.process.throttled_log import ThrottledLog
from motivic_stream.requests import Response, action_of
from motivic_stream.state import TOPICS

log = logging.getLogger(__name__)

MAX_EVENT_BYTES, MAX_STATE_BYTES = 1 << 19, 1 << 24
ANSWER_SECONDS = 12.0
"""A source may take ten to save its memory file."""
DECODERS: dict[str, msgspec.json.Decoder[Any]] = {
    **{str(kind.__struct_config__.tag): msgspec.json.Decoder(kind) for kind in get_args(Event)},
    **{name: msgspec.json.Decoder(kind) for kind, name in TOPICS.items()},
}


class Relay:
    def __init__(self, monitor: Monitor) -> None:
        self._monitor = monitor
        self._asked: dict[str | int | None, asyncio.Future[Response]] = {}
        """By transaction."""

    async def run(self, broker: Broker) -> None:
        """For ever, and through any number of outages."""
        reconnector, unreadable = Reconnector(broker), ThrottledLog(log)
        kinds = "status", "response/+", *DECODERS
        while True:
            self._monitor.show_broker(False)
            async with reconnector.connect() as client:
                await client.subscribe([(topic(None, kind), 0) for kind in kinds])
                self._monitor.show_broker(True)
                async for message in client.incoming():
                    try:
                        source, kind = parse_topic(message.topic.value)
                        self._show(client, source, kind, message.payload, message.retain)
                    except (ValueError, RecursionError) as error:
                        unreadable.warn(f"ignored a payload on {message.topic}: {error}")

    def _show(self, client: Client, source: str, kind: str, payload: bytes, retained: bool) -> None:
        """Raises ValueError for anything that Motivic would not have published."""
        monitor, is_state = self._monitor, kind in TOPICS.values()
        too_long = len(payload) > (MAX_STATE_BYTES if is_state else MAX_EVENT_BYTES)
        if too_long or not 0 < len(source) <= MAX_NAME_LENGTH:
            raise ValueError("the payload or the source's name is past the limit")
        if not payload:
            if kind == "status":  # which is how a retained source is taken off a broker
                monitor.remove(source)
        elif kind == "status":
            if payload == ONLINE:
                monitor.add_source(source, partial(self._ask, client, source))
            elif payload == OFFLINE:
                monitor.show_status(source, "offline")
            else:
                raise ValueError("a status is online or offline")
        elif is_state:
            monitor.retain(source, DECODERS[kind].decode(payload))
        elif kind.startswith("response/"):
            response = msgspec.json.decode(payload, type=Response)
            if (answer := self._asked.get(response.transaction)) and not answer.done():
                answer.set_result(response)
        elif not retained:
            monitor.send([replace(DECODERS[kind].decode(payload), source=source)])

    async def _ask(self, client: Client, source: str, command: Command) -> None:
        transaction = secrets.token_hex(8)
        answer = self._asked[transaction] = asyncio.get_running_loop().create_future()
        payload = msgspec.json.encode(replace(command, transaction=transaction))
        client.post(topic(source, f"request/{action_of(type(command))}"), payload)
        try:
            response = await asyncio.wait_for(answer, ANSWER_SECONDS)
        except TimeoutError:
            raise ValueError(f"{source!r} did not answer, so it may not have been done") from None
        finally:
            del self._asked[transaction]
        if not response.ok:
            raise ValueError(response.error)
