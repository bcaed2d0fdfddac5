"""Writes the AsyncAPI document and the JSON Schemas: `python -m motivic_stream.schemas docs`."""

import argparse
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, get_args

import msgspec

from motivic import Event
from motivic_stream import state
from motivic_stream.mqtt import forwarding
from motivic_stream.mqtt.settings import MQTT_PORT, WEBSOCKET_PORT
from motivic_stream.mqtt.topics import BASE
from motivic_stream.requests import REQUESTS, Response

Json = dict[str, Any]
AVAILABILITY = Literal["online", "offline"]


@dataclass(frozen=True)
class ApiChannel:
    """One kind of topic, and whether Motivic sends or receives on it."""

    kind: str
    payload: Any
    retained: bool = False
    action: Literal["send", "receive"] = "send"
    description: str = ""

    @property
    def name(self) -> str:
        return self.kind.replace("/", "_")


CHANNELS = (
    *(ApiChannel(str(kind.__struct_config__.tag), kind) for kind in get_args(Event)),
    ApiChannel(
        "status", AVAILABILITY, True, description="Whether Motivic runs; also its last will."
    ),
    *(ApiChannel(kind, payload, True) for payload, kind in state.TOPICS.items()),
    *(ApiChannel(f"request/{a}", kind, action="receive") for a, kind in REQUESTS.items()),
    *(ApiChannel(f"response/{action}", Response) for action in REQUESTS),
    ApiChannel("midi", forwarding.Packet),
    ApiChannel("heartbeat", forwarding.Heartbeat),
    ApiChannel("forwarder", AVAILABILITY, True, description="Whether `motivic forward` runs."),
    ApiChannel(
        "port", state.Input, True, description="Whether the forwarder's MIDI input is there."
    ),
)


def documents() -> dict[str, Json]:
    """Each file's content, by its path in the docs."""
    files = {"asyncapi.json": asyncapi()}
    for channel in CHANNELS:
        if channel.payload is not AVAILABILITY:
            [top], parts = _schemas([channel], "#/definitions/")
            schema = parts.pop(top["$ref"].rpartition("/")[2])
            files[f"schemas/{channel.name}.json"] = {
                "$schema": "http://json-schema.org/draft-07/schema#",
                **schema,
                **({"definitions": parts} if parts else {}),
            }
    return files


def asyncapi() -> Json:
    tops, parts = _schemas(list(CHANNELS), "#/components/schemas/")
    channels, operations = {}, dict[str, Json]()
    for channel, top in zip(CHANNELS, tops, strict=True):
        plain = channel.payload is AVAILABILITY
        message = {"contentType": "text/plain" if plain else "application/json", "payload": top}
        channels[channel.name] = {
            "address": f"{BASE}/{{source}}/{channel.kind}",
            "description": channel.description or _one_line(channel.payload.__doc__),
            "parameters": {"source": {"$ref": "#/components/parameters/source"}},
            "messages": {channel.name: message},
        }
        operations[channel.name] = {
            "action": channel.action,
            "channel": {"$ref": f"#/channels/{channel.name}"},
            "bindings": {"mqtt": {"qos": int(channel.retained), "retain": channel.retained}},
        }
        if channel.action == "receive":
            response = channel.name.replace("request", "response")
            operations[channel.name]["reply"] = {"channel": {"$ref": f"#/channels/{response}"}}
    source = "The source's name, with `/`, `+`, `#`, `%` and control characters percent-encoded."
    return {
        "asyncapi": "3.0.0",
        "info": {
            "title": "Motivic",
            "version": "1",
            "description": "Phrases and returning motives in live MIDI. Times are in seconds.",
        },
        "servers": {
            "embedded": {"host": f"127.0.0.1:{MQTT_PORT}", "protocol": "mqtt"},
            "websocket": {
                "host": f"127.0.0.1:{WEBSOCKET_PORT}",
                "protocol": "ws",
                "description": "The same broker, as MQTT over WebSocket, for local pages.",
            },
        },
        "channels": channels,
        "operations": operations,
        "components": {"parameters": {"source": {"description": source}}, "schemas": parts},
    }


def _schemas(channels: list[ApiChannel], prefix: str) -> tuple[tuple[Json, ...], Json]:
    tops, parts = msgspec.json.schema_components(
        [channel.payload for channel in channels], ref_template=prefix + "{name}"
    )
    requests = {kind.__name__ for kind in REQUESTS.values()}
    for name, part in parts.items():
        if name not in requests:  # Motivic leaves no field out, default or not
            part["required"] = list(part["properties"])
            for field in part["properties"].values():
                field.pop("default", None)
    return tops, json.loads(json.dumps(parts), object_hook=_to_draft_7)


def _to_draft_7(schema: Json) -> Json:
    """AsyncAPI's dialect spells a tuple differently from msgspec's."""
    if "prefixItems" in schema:
        schema["items"] = schema.pop("prefixItems")
    if isinstance(schema.get("description"), str):
        schema["description"] = _one_line(schema["description"])
    return schema


def _one_line(text: str) -> str:
    return " ".join(text.split())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    for name, document in documents().items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(json.dumps(document, indent=2) + "\n")


if __name__ == "__main__":
    main()
