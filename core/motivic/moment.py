"""The moment, which passes from stage to stage. Each stage writes one field, and reads the rest."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from motivic.note import Note

if TYPE_CHECKING:
    from motivic.miner.line import Line


@dataclass(slots=True, eq=False)
class Moment:
    """What one player struck together: a chord, or a single note."""

    t: float
    """When the chord window closed."""
    notes: list[Note]
    """In the order that they came."""

    voices: list[Note] = field(default_factory=list)
    """From `lines`: the notes that belong to a line, the melody last."""
    boundaries: dict[Note, float] = field(default_factory=dict)
    """From `phrases`: for each voice, the probability that a phrase begins on it."""
    patterns: "dict[Note, Line]" = field(default_factory=dict)
    """From `miner`: for each voice, its line, with the patterns and the cycle that end on it."""
