"""The catalog as it is published and stored."""

import msgspec

from motivic.events import Occurrence


class KnownMotive(msgspec.Struct, frozen=True, kw_only=True):
    """A motive by its first occurrence, with onsets counted from that occurrence's start.

    `lengths` has the seconds for which each note is held. `taught` is the name that it had when it
    was given as a file.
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


class KnownSection(msgspec.Struct, frozen=True, kw_only=True):
    """A section by its first statement, which took so many `seconds`.

    `notes` has all the notes of its first 256 chords. They are stored, but not published.
    """

    id: int
    name: str | None = None
    count: int
    seconds: float
    notes: Occurrence = ()


class Catalog(msgspec.Struct, frozen=True, kw_only=True):
    """The motives and the sections known now, and the id that the next of each will get."""

    next_id: int = 1
    motives: tuple[KnownMotive, ...] = ()
    next_section_id: int = 1
    sections: tuple[KnownSection, ...] = ()

    @property
    def size(self) -> int:
        return len(self.motives) + len(self.sections)
