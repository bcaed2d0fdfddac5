"""The message that tells Home Assistant of a source's device and its entities.

No user's text goes into a template, where it would be run.
"""

import hashlib
from collections.abc import Sequence
from typing import Any

from motivic_stream.mqtt.topics import OFFLINE, ONLINE, topic
from motivic_stream.outputs.home_assistant.levels import UNITS

type Json = dict[str, Any]

STATE = "state"
MOTIVE_EVENTS = {"begun": "motive_begun", "completed": "motive_completed"}
"""The entity that each phase of a named motive fires."""
MARKER = "marker"


def device_id(source: str) -> str:
    """Home Assistant allows only a few ASCII characters here, and a source's name has any."""
    return f"motivic_{hashlib.sha256(source.encode()).hexdigest()[:16]}"


def entity_topic(source: str, name: str) -> str:
    return topic(source, f"home_assistant/{name}")


def discovery(source: str, motives: Sequence[str], markers: Sequence[str]) -> Json:
    def sensor(name: str, icon: str, unit: str | None = None) -> Json:
        return {
            "platform": "sensor",
            "icon": icon,
            "state_topic": entity_topic(source, STATE),
            "value_template": f"{{{{ value_json.{name} }}}}",
        } | ({"unit_of_measurement": unit, "state_class": "measurement"} if unit else {})

    def event(name: str, icon: str, types: Sequence[str]) -> Json:
        state_topic = entity_topic(source, name)
        return {"platform": "event", "icon": icon, "state_topic": state_topic, "event_types": types}

    status, device = topic(source, "status"), device_id(source)
    entities = {
        "presence": {
            "platform": "binary_sensor",
            "device_class": "occupancy",
            "state_topic": entity_topic(source, STATE),
            "value_template": "{{ 'ON' if value_json.presence else 'OFF' }}",
        },
        "key": sensor("key", "mdi:music-accidental-sharp"),
        "section": sensor("section", "mdi:book-music"),
        "tempo": sensor("tempo", "mdi:metronome", "bpm"),
        **{level: sensor(level, "mdi:gauge", unit) for level, unit in UNITS.items()},
        **{name: event(name, "mdi:music", motives) for name in MOTIVE_EVENTS.values()},
        MARKER: event(MARKER, "mdi:flag", markers),
    }
    for entity in entities.values():
        entity["availability_topic"] = status
    # This one says "off" where the others become unavailable.
    entities["online"] = {
        "platform": "binary_sensor",
        "device_class": "connectivity",
        "entity_category": "diagnostic",
        "state_topic": status,
        "payload_on": ONLINE.decode(),
        "payload_off": OFFLINE.decode(),
    }
    return {
        "device": {"identifiers": [device], "name": f"Motivic {source}", "model": "Motivic"},
        "origin": {"name": "Motivic"},
        "components": {
            name: entity
            | {"name": name.replace("_", " ").capitalize(), "unique_id": f"{device}_{name}"}
            for name, entity in entities.items()
        },
    }
