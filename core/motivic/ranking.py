"""Selects the motives of a summary: the most salient at every scale, with no near-duplicates."""

from collections.abc import Iterable
from typing import NamedTuple

from motivic.events import NoteName, RankedMotive
from motivic.motives.sheaf import LONG


class Scale(NamedTuple):
    most: int
    peers: float
    """Motives whose lengths are within this ratio compete for the same notes."""
    shared: float
    """One that has this share of its notes in better peers adds too little."""


MOTIVES, THEMES = Scale(12, 2.5, 0.5), Scale(6, 1.3, 0.7)
LEAST_ODDS = 0.05
"""A motive must have this share of the odds of salience that the best of its scale has."""
CLEARLY = 1.5
"""The ratio from which one motive is clearly longer than another, or comes clearly more often."""
EDGE = 0.15
"""Spans that overlap by more than this share, and less than all but this, cross each other."""


class Entry(NamedTuple):
    motive: RankedMotive
    notes: set[NoteName]
    length: float

    @property
    def scale(self) -> Scale:
        return THEMES if self.length > LONG else MOTIVES

    @property
    def odds(self) -> float:
        return self.motive.salience / (1.001 - self.motive.salience)


def select(motives: Iterable[RankedMotive]) -> tuple[RankedMotive, ...]:
    """Named motives are always kept, and take nothing from the others."""
    kept, chosen = [], list[Entry]()
    for motive in sorted(motives, key=lambda motive: -motive.salience):
        if not motive.name:
            notes = {note for occurrence in motive.occurrences for note in occurrence}
            length = sum(map(len, motive.occurrences)) / len(motive.occurrences)
            if not adds_enough(entry := Entry(motive, notes, length), chosen):
                continue
            chosen.append(entry)
        kept.append(motive)
    return tuple(kept)


def adds_enough(entry: Entry, chosen: list[Entry]) -> bool:
    scale = entry.scale
    better = [other for other in chosen if other.scale is scale]
    if len(better) >= scale.most or (better and entry.odds < LEAST_ODDS * better[0].odds):
        return False
    peers = [other.notes for other in chosen if competes(other, entry)]
    if len(entry.notes) - len(entry.notes.difference(*peers)) >= scale.shared * len(entry.notes):
        return False
    return scale is MOTIVES or not (only_within(entry, better) or mostly_crosses(entry, better))


def competes(better: Entry, entry: Entry) -> bool:
    """A clearly longer motive does not stand for a shorter one that comes clearly more often."""
    ratio = better.length / entry.length
    more_often = len(entry.motive.occurrences) >= CLEARLY * len(better.motive.occurrences)
    peers = entry.scale.peers
    return 1 / peers < ratio < peers and not (more_often and ratio >= CLEARLY)


def only_within(entry: Entry, better: list[Entry]) -> bool:
    """Whether it is not closed: a mere part of a better one, which it never comes without."""
    return any(
        len(entry.motive.occurrences) <= len(other.motive.occurrences)
        and len(entry.notes - other.notes) < EDGE * len(entry.notes)
        for other in better
    )


def mostly_crosses(entry: Entry, better: list[Entry]) -> bool:
    """Themes and sections nest, so one that straddles the edges of better ones is misplaced."""
    spans = [(o[0][0], o[-1][0]) for other in better for o in other.motive.occurrences]
    crossing = 0
    for notes in entry.motive.occurrences:
        a, b = notes[0][0], notes[-1][0]
        shares = ((min(b, d) - max(a, c)) / (min(b - a, d - c) or 1) for c, d in spans)
        crossing += any(EDGE < share < 1 - EDGE for share in shares)
    return 2 * crossing > len(entry.motive.occurrences)
