"""A paradigmatic sheaf (Lartillot, 11.3.2.3): a motive and its variants under one id.

The paper only names sheaves. Here one has a few forms: the first pattern, and later patterns that
turned out to lie on its occurrences. Whatever follows any form closely belongs to the sheaf.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import NamedTuple

from motivic.motives.follower import Cell, Follower, similarity
from motivic.motives.likeness import DIATONIC, INTERVAL_BITS, rhythm_bits
from motivic.note import Note

FEWEST_NOTES, MOST_NOTES = 3, 512
"""A longer repeat is told as several sections."""
LONG = 16
"""A motive of more notes than this is a theme or a section, and is held to a closer match."""
SHORT_MATCH, LONG_MATCH = (0.8, 0.6), (0.9, 0.75)
"""The share of a form that an occurrence must reach, and the similarity that it must have."""
TAIL_BITS = 1.8
"""What its last few steps must tell, on average: they may slip, but not be another tune."""
EVIDENCE = 15.0
"""The bits that an occurrence must show; of a form that has fewer, all of them."""
START_BITS, USUAL_CUT = 6.0, 0.25
"""Beginning at a boundary is evidence too, and beginning nowhere counts against it."""
HALF_SALIENT = 20.0
"""The worth at which salience is one half."""


def salience_of(worth: float) -> float:
    return worth / (worth + HALF_SALIENT)


class Match(NamedTuple):
    """An occurrence: its notes, how like the form it is, and the evidence for it."""

    notes: list[Note]
    similarity: float
    bits: float = 0.0


class Form:
    def __init__(self, sheaf: "Sheaf", notes: Sequence[Note]) -> None:
        self.sheaf, self.notes = sheaf, notes
        steps = [
            INTERVAL_BITS[abs(b.pitch - a.pitch)] + rhythm_bits(a, b) for a, b in pairwise(notes)
        ]
        steps[0] -= rhythm_bits(notes[0], notes[1])  # one step alone has no rhythm
        self.bits = [0.0, *accumulate(steps)]
        """What an exact occurrence has told by each of its notes."""

    def match(self, follower: Follower, cell: Cell) -> Match | None:
        """The occurrence, if what was followed is most of the form, like it, and no accident."""
        _, j, k, bits, _ = cell
        share, least = LONG_MATCH if len(self.notes) > LONG else SHORT_MATCH
        likeness = similarity(cell)
        if j < share * (len(self.notes) - 1) or likeness < least:
            return None
        if cell is follower.latest and j > 4 and follower.lately() < TAIL_BITS:
            return None
        bits += START_BITS * (follower.played[0].cut - USUAL_CUT)
        # A named motive is wanted wherever it comes, and at any tempo.
        if bits >= min(EVIDENCE, self.bits[-1]) or (self.sheaf.name and likeness >= DIATONIC):
            return Match(follower.played[: k + 1], likeness, bits)
        return None

    def match_from(self, notes: list[Note], *, variants: bool) -> Match | None:
        """The occurrence that begins on the first of these notes, if there is one."""
        follower = Follower(self.notes, notes[:1], variants=variants)
        for note in notes[1:]:
            if not follower.hear(note):
                break
            cell = follower.latest
            if cell[1] == len(self.notes) - 1 and (match := self.match(follower, cell)):
                return match
        return self.match(follower, follower.best)


@dataclass(slots=True, eq=False)
class Sheaf:
    first: Sequence[Note]
    """Its first clear occurrence."""
    id: int = 0
    name: str | None = None
    section: bool = False
    """Whether its accompaniment returns with it."""
    forms: list[Form] = field(default_factory=list)
    count: int = 0
    worth: float = 0.0
    """The bits that its returns save, as far as they are in the melody and fit the boundaries."""
    busy: int = 0
    """In how many lines it may be under way."""
    began: float = -math.inf
    ended: float = -math.inf
    """When its latest occurrence did."""
    _starts: float = 0.0
    _ends: float = 0.0
    _melodic: float = 0.0

    def __post_init__(self) -> None:
        self.forms.append(Form(self, self.first))

    @property
    def salience(self) -> float:
        return 1.0 if self.name else salience_of(self.worth)

    def add(self, match: Match) -> None:
        first = match.notes[0]
        self.count += 1
        if match.notes[-1].onset >= self.ended:
            self.began, self.ended = first.onset, match.notes[-1].onset
        self._starts += first.cut
        self._melodic += match.similarity * (first.line == 0)
        self._appraise()

    def add_ending(self, cut: float) -> None:
        """Take the cut after an occurrence, which is known a note later."""
        self._ends += cut
        self._appraise()

    def resume(self, count: int, salience: float) -> None:
        """Go on from an earlier run, as if every occurrence had fitted equally."""
        self.count = self._melodic = count
        self._starts = self._ends = (count + 1) * 0.9 - 0.2  # a fit of 1
        self._appraise()
        worth = HALF_SALIENT * salience / max(1 - salience, 1e-3)
        fit = math.cbrt(worth / self.worth)
        self._starts = self._ends = (count + 1) * (fit - 0.1) - 0.2
        self._appraise()

    def _appraise(self) -> None:
        # Means that begin at a modest guess. A motive is known by its start more than by its end.
        n, form = self.count + 1, self.forms[0]
        start, end = (self._starts + 0.2) / n + 0.1, (self._ends + 0.2) / n + 0.1
        returns: float = max(self.count - 1, 1)
        if len(form.notes) > LONG:  # or a part that several sections share would outrank them
            returns = math.sqrt(returns)
        saved = returns * form.bits[-1] * min(1, len(form.notes) / 8)
        self.worth = saved * start * start * end * (self._melodic + 1) / n
