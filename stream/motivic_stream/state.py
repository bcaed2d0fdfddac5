"""What is true now of a source: retained, unlike events, at `motivic/<source>/<topic>`."""

import os

import msgspec
from msgspec.structs import replace

from motivic.catalog import Catalog
from motivic.events import Chord, Key, Section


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


class Now(msgspec.Struct, frozen=True, kw_only=True):
    """Where the music is: the latest `section`, `key` and `chord` events, and the tempo in `bpm`.

    Each is null while there is none. `present` is whether someone is playing.
    """

    section: Section | None = None
    key: Key | None = None
    chord: Chord | None = None
    bpm: float | None = None
    present: bool = False


State = Input | Health | Catalog | Now
TOPICS: dict[type[State], str] = {Input: "input", Health: "health", Catalog: "catalog", Now: "now"}


def encode_state(state: State) -> bytes:
    """As it is published. The notes of a programme's sections would be too much to keep sending."""
    if isinstance(state, Catalog):
        state = replace(state, sections=tuple([replace(s, notes=()) for s in state.sections]))
    return msgspec.json.encode(state)


def new_run() -> str:
    return os.urandom(4).hex()
