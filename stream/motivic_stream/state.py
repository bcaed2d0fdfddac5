"""What is true now of a source: retained, unlike events, at `motivic/<source>/<topic>`."""

from typing import TypeAlias

import msgspec

from motivic.catalog import Catalog


class Input(msgspec.Struct, frozen=True, kw_only=True):
    """Whether the MIDI input is there. `detail` says why it is not."""

    connected: bool
    name: str
    detail: str = ""


class Health(msgspec.Struct, frozen=True, kw_only=True):
    """How Motivic is coping. `dropped` counts all that was shed or cut, by cause."""

    notes_per_second: float
    delay_ms: float
    memory_mb: float
    broker_connected: bool
    dropped: dict[str, int]


State: TypeAlias = Input | Health | Catalog
TOPICS: dict[type[State], str] = {Input: "input", Health: "health", Catalog: "catalog"}
