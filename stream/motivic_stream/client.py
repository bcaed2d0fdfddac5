"""For listeners written in Python: typed events from a broker."""

import logging
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from typing import get_args

import msgspec

from motivic import Event
from motivic_stream.complaints import Complaints
from motivic_stream.mqtt import connection
from motivic_stream.mqtt.broker import Broker
from motivic_stream.mqtt.topics import topic

log = logging.getLogger(__name__)

LOCAL_BROKER = "mqtt://127.0.0.1:1883"


async def subscribe(
    broker: str | Broker = LOCAL_BROKER,
    *kinds: type[Event],
    source: str | None = None,
    on_connection: Callable[[bool], None] = lambda connected: None,
) -> AsyncGenerator[Event, None]:
    """Yield events for ever: of these kinds and this source, or by default of all.

    Waits for the broker and outlives its restarts; `on_connection` is told of each change.
    Raises MotivicError for a malformed URL, and if the first login is refused.
    """
    if unknown := [kind for kind in kinds if kind not in get_args(Event)]:
        raise TypeError(f"{unknown[0]!r} is not an event type of motivic.events")
    topics = {topic(source, str(kind.__struct_config__.tag)) for kind in kinds or get_args(Event)}
    decoder: msgspec.json.Decoder[Event] = msgspec.json.Decoder(Event)
    complaints = Complaints(log)
    async with aclosing(connection.subscribe(broker, sorted(topics), on_connection)) as messages:
        async for message in messages:
            try:
                event = decoder.decode(message.payload)
            except (msgspec.DecodeError, ValueError, RecursionError) as error:
                complaints.warn(f"skipped a message on {message.topic.value!r}: {error}")
                continue
            # Motivic retains no event, so a retained one is somebody's old copy.
            if not message.retain and (not kinds or type(event) in kinds):
                yield event
