"""What is true now of a source: retained, unlike events, at `motivic/<source>/<topic>`.

`catalogs` and `form` work out state from events alone.
"""

import os
from typing import Self, get_args

import msgspec
from msgspec.structs import replace

from motivic import Analyzer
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

    @classmethod
    def of(cls, analyzer: Analyzer) -> Self:
        return cls(
            section=analyzer.section,
            key=analyzer.key,
            chord=analyzer.chord,
            bpm=analyzer.bpm,
            present=analyzer.present,
        )


class Controls(msgspec.Struct, frozen=True, kw_only=True):
    """The settings that requests can change, and the ids that an `undo` would bring back."""

    sensitivity: float
    frozen: bool
    undo_motives: tuple[int, ...] = ()
    undo_sections: tuple[int, ...] = ()


class FollowedPiece(msgspec.Struct, frozen=True, kw_only=True):
    """Its `markers` are in order, each as the seconds into its file and its name."""

    name: str
    markers: tuple[tuple[float, str], ...]


class Programme(msgspec.Struct, frozen=True, kw_only=True):
    """The `pieces` that are being followed."""

    pieces: tuple[FollowedPiece, ...] = ()


State = Input | Health | Catalog | Now | Controls | Programme
TOPICS: dict[type[State], str] = {kind: kind.__name__.lower() for kind in get_args(State)}
SECTION_OPENING = 96
"""How many of each section's notes are published. All would be too much to keep sending."""


def as_published(catalog: Catalog) -> Catalog:
    sections = [replace(each, notes=each.notes[:SECTION_OPENING]) for each in catalog.sections]
    return replace(catalog, sections=tuple(sections))


def encode_state(state: State) -> bytes:
    return msgspec.json.encode(as_published(state) if isinstance(state, Catalog) else state)


def new_run() -> str:
    return os.urandom(4).hex()
