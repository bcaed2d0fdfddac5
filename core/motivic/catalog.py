"""The catalog as it is published and stored."""

import msgspec
from msgspec.structs import replace

from motivic.events import Occurrence


class KnownMotive(msgspec.Struct, frozen=True, kw_only=True):
    """A motive by its first occurrence, with onsets counted from that occurrence's start.

    `lengths` has the seconds for which each note is held. `taught` is the name that it had when it
    was given as a file. `parent` is the id of the shortest motive that it has been heard within,
    and `into` that of the one that it is merged into.
    """

    id: int
    name: str | None = None
    taught: str | None = None
    notes: Occurrence
    lengths: tuple[float, ...] = ()
    drum: bool = False
    section: bool = False
    count: int
    salience: float
    parent: int | None = None
    muted: bool = False
    into: int | None = None


class KnownSection(msgspec.Struct, frozen=True, kw_only=True):
    """A section by its first statement, which took so many `seconds`.

    `notes` has all the notes of its first 256 chords. Only the first few are published.
    """

    id: int
    name: str | None = None
    count: int
    seconds: float
    notes: Occurrence = ()
    muted: bool = False
    into: int | None = None


class Catalog(msgspec.Struct, frozen=True, kw_only=True):
    """The motives and the sections known now, and the id that the next of each will get."""

    next_id: int = 1
    motives: tuple[KnownMotive, ...] = ()
    next_section_id: int = 1
    sections: tuple[KnownSection, ...] = ()

    @property
    def size(self) -> int:
        return len(self.motives) + len(self.sections)

    def without(self, other: Catalog) -> Catalog:
        """The entries whose ids the other lacks."""
        motives, sections = {m.id for m in other.motives}, {s.id for s in other.sections}
        return replace(
            self,
            motives=tuple([each for each in self.motives if each.id not in motives]),
            sections=tuple([each for each in self.sections if each.id not in sections]),
        )
