"""A paradigmatic sheaf (Lartillot, 11.3.2.3): a motive and its variants under one id.

The paper only names sheaves. Here a sheaf has a few forms, the first occurrence and those later
patterns that turned out to lie on its occurrences. Whatever follows any form closely belongs to it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from math import log2
from typing import NamedTuple

from motivic.motives.follower import interval_bits, rhythm_bits
from motivic.note import Note
from motivic.tune import P

MOST_FORMS = 3


class Match(NamedTuple):
    """An occurrence: its notes, and how like the form it is."""

    notes: list[Note]
    similarity: float


class Form:
    def __init__(self, sheaf: "Sheaf", notes: Sequence[Note]) -> None:
        self.sheaf, self.notes = sheaf, notes
        steps = [interval_bits(b.pitch - a.pitch) + rhythm_bits(a, b) for a, b in pairwise(notes)]
        steps[0] -= rhythm_bits(notes[0], notes[1])  # one step alone has no rhythm
        self.bits = [0.0, *accumulate(steps)]
        """What an exact occurrence has told by each of its notes."""


@dataclass(slots=True, eq=False)
class Sheaf:
    id: int = 0
    name: str | None = None
    forms: list[Form] = field(default_factory=list)
    whole: bool = False
    """Whether it is a section, whose accompaniment returns with it."""
    count: int = 0
    starts: float = 0.0
    ends: float = 0.0
    """The sums of the cuts at its occurrences' edges."""
    melodic: int = 0
    likeness: float = 0.0
    heard: float = 0.0
    """When it was last heard."""

    @property
    def first(self) -> Sequence[Note]:
        return self.forms[0].notes

    def add(self, match: Match) -> None:
        self.count += 1
        self.starts += match.notes[0].cut
        self.melodic += match.notes[0].line == 0
        self.likeness += match.similarity
        self.heard = max(self.heard, match.notes[-1].onset)

    @property
    def worth(self) -> float:
        """The bits that its returns save, as far as they fit the boundaries."""
        n = self.count + 1
        fit = ((self.starts + 0.2) / n + P.f0) ** P.fs * ((self.ends + 0.2) / n + P.f0) ** P.fe
        return (
            max(self.count - 1, 1) ** P.cnt
            * self.forms[0].bits[-1] ** P.bit
            * fit
            * (P.mel + (1 - P.mel) * (self.melodic + 1) / n)
        )

    @property
    def salience(self) -> float:
        return self.worth / (self.worth + P.half)
