"""Feeds the monitor from a broker, where anyone may have published anything."""

import logging
from contextlib import aclosing
from typing import Any, get_args

import msgspec

from motivic import Event
from motivic_stream.complaints import Complaints
from motivic_stream.monitor.server import Monitor
from motivic_stream.mqtt.broker import Broker
from motivic_stream.mqtt.connection import subscribe
from motivic_stream.mqtt.topics import MAX_NAME_LENGTH, OFFLINE, ONLINE, parse_topic, topic
from motivic_stream.state import TOPICS

log = logging.getLogger(__name__)

MAX_PAYLOAD_BYTES = 1 << 19
DECODERS: dict[str, msgspec.json.Decoder[Any]] = {
    **{str(kind.__struct_config__.tag): msgspec.json.Decoder(kind) for kind in get_args(Event)},
    **{name: msgspec.json.Decoder(kind) for kind, name in TOPICS.items()},
}


async def relay(broker: Broker, monitor: Monitor) -> None:
    """For ever, and through any number of outages."""
    monitor.show_broker(False)
    unreadable = Complaints(log)
    topics = [topic(None, kind) for kind in ("status", *DECODERS)]
    async with aclosing(subscribe(broker, topics, monitor.show_broker)) as messages:
        async for message in messages:
            try:
                _show(monitor, *parse_topic(message.topic.value), message.payload, message.retain)
            except (ValueError, RecursionError) as error:
                unreadable.warn(f"ignored a payload on {message.topic}: {error}")


def _show(monitor: Monitor, source: str, kind: str, payload: bytes, retained: bool) -> None:
    """Raises ValueError for anything that Motivic would not have published."""
    if len(payload) > MAX_PAYLOAD_BYTES or not 0 < len(source) <= MAX_NAME_LENGTH:
        raise ValueError("the payload or the source's name is past the limit")
    if not payload:
        if kind == "status":  # which is how a retained source is taken off a broker
            monitor.remove(source)
    elif kind == "status":
        if payload not in (ONLINE, OFFLINE):
            raise ValueError("a status is online or offline")
        monitor.show_status(source, payload.decode())
    elif kind in TOPICS.values():
        monitor.retain(source, DECODERS[kind].decode(payload))
    elif not retained:
        event = DECODERS[kind].decode(payload)
        monitor.send([msgspec.structs.replace(event, source=source)])
