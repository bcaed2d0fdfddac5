"""All that a context can ask of Motivic. Each call raises ValueError, as it is made, if unfit."""

import math
from collections.abc import Callable
from urllib.parse import quote

import msgspec

from motivic_stream.mqtt.topics import topic
from motivic_stream.requests.packed import PackedCommand

LONGEST_NOTE = 600.0
MAX_TOPIC_LENGTH = 128
MAX_PAYLOAD_BYTES = 65_536


class SourceCall(msgspec.Struct, frozen=True, tag=True):
    source: str


class Time(SourceCall, frozen=True):
    """Its answer is the time on the source's clock."""


class Play(SourceCall, frozen=True):
    pitch: int
    at: float | None
    length: float
    velocity: int
    channel: int

    def __post_init__(self) -> None:
        for name, least, most in (("pitch", 0, 127), ("velocity", 1, 127), ("channel", 1, 16)):
            if not least <= (value := getattr(self, name)) <= most:
                raise ValueError(f"a note's {name} is from {least} to {most}, not {value}")
        if not 0 < self.length <= LONGEST_NOTE:
            raise ValueError(f"a note's length is above 0 and at most {LONGEST_NOTE:g} seconds")
        if not math.isfinite(self.at or 0):
            raise ValueError(f"a note cannot be played at {self.at}")


class StopPlaying(SourceCall, frozen=True):
    pass


class Send(SourceCall, frozen=True):
    command: PackedCommand


class Publish(SourceCall, frozen=True):
    topic: str
    payload: bytes

    def __post_init__(self) -> None:
        fit = self.topic.isprintable() and not {"+", "#"} & set(self.topic)
        if not (fit and 0 < len(self.topic) <= MAX_TOPIC_LENGTH):
            raise ValueError(
                f"a topic has from 1 to {MAX_TOPIC_LENGTH} printable characters, and no + or #"
            )
        if len(self.payload) > MAX_PAYLOAD_BYTES:
            raise ValueError(f"a payload is at most {MAX_PAYLOAD_BYTES} bytes")


Call = Time | Play | StopPlaying | Send | Publish
type Link = Callable[[Call], float | None]
"""Carries out a call, and gives its answer. Raises ValueError, which says why, if it cannot."""


def topic_of(call: Publish, plugin: str) -> str:
    """None of Motivic's own topics lies under `plugin`. A plugin's name is one level."""
    return topic(call.source, f"plugin/{quote(plugin, safe='')}/{call.topic}")
