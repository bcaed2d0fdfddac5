"""Selects the motives of a summary: the most salient at two scales, with no near-duplicates."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from motivic.events import NoteName, RankedMotive


class Scale(NamedTuple):
    most: int
    peers: float
    """Motives whose lengths are within this ratio compete for the same notes."""
    shared: float
    """One that has this share of its notes in better peers adds too little."""
    length_power: float
    """How much length counts. Salience itself stops growing with it after a few seconds."""


CELLS, THEMES = Scale(12, 2.5, 0.5, 0.0), Scale(6, 1.3, 0.7, 1.5)
LONGEST_CELL = 14
COUNT_POWER = 0.2
PART, LEAST_MERIT = 0.05, 0.03
"""The share of its merit that a mere part keeps, and that of the best which any other needs."""
CLEARLY = 1.5
"""The ratio from which one motive is clearly longer than another, or comes clearly more often."""
EDGE = 0.25
"""Spans that overlap by more than this share, and less than all but this, cross each other."""


@dataclass(slots=True, eq=False)
class Entry:
    motive: RankedMotive
    notes: set[NoteName]
    length: float
    scale: Scale
    merit: float


def select(motives: Iterable[RankedMotive]) -> tuple[RankedMotive, ...]:
    """The most salient first, after the named ones, which take nothing from the others."""
    motives = list(motives)
    entries = [_entry(motive) for motive in motives if not motive.name]
    for entry in entries:
        if _only_within(entry, [other for other in entries if other.length > entry.length]):
            entry.merit *= PART
    chosen: list[Entry] = []
    for entry in sorted(entries, key=lambda entry: (entry.scale is THEMES, -entry.merit)):
        if _adds_enough(entry, chosen):
            chosen.append(entry)
    kept = [motive for motive in motives if motive.name] + [entry.motive for entry in chosen]
    return tuple(sorted(kept, key=lambda motive: (not motive.name, -motive.salience)))


def _entry(motive: RankedMotive) -> Entry:
    notes = {note for occurrence in motive.occurrences for note in occurrence}
    length = sum(map(len, motive.occurrences)) / len(motive.occurrences)
    scale = THEMES if length > LONGEST_CELL else CELLS
    odds = motive.salience / (1.001 - motive.salience)
    merit = odds * length**scale.length_power * motive.count**COUNT_POWER
    return Entry(motive, notes, length, scale, merit)


def _adds_enough(entry: Entry, chosen: list[Entry]) -> bool:
    scale = entry.scale
    better = [other for other in chosen if other.scale is scale]
    if len(better) >= scale.most:
        return False
    # Length alone must not put out a motive that stands out more.
    better = [other for other in better if other.motive.salience >= entry.motive.salience]
    if better and entry.merit < LEAST_MERIT * better[0].merit:
        return False
    peers = [other.notes for other in chosen if _competes(other, entry)]
    if len(entry.notes) - len(entry.notes.difference(*peers)) >= scale.shared * len(entry.notes):
        return False
    return scale is CELLS or not (_only_within(entry, better) or _mostly_crosses(entry, better))


def _competes(better: Entry, entry: Entry) -> bool:
    """A clearly longer motive does not stand for a shorter one that comes clearly more often."""
    ratio = better.length / entry.length
    more_often = len(entry.motive.occurrences) >= CLEARLY * len(better.motive.occurrences)
    peers = entry.scale.peers
    return 1 / peers < ratio < peers and not (more_often and ratio >= CLEARLY)


def _only_within(entry: Entry, others: list[Entry]) -> bool:
    """Whether it is not closed: a mere part of another, which it never comes without."""
    return any(
        entry.motive.count <= other.motive.count
        and len(entry.notes - other.notes) < EDGE * len(entry.notes)
        for other in others
    )


def _mostly_crosses(entry: Entry, better: list[Entry]) -> bool:
    """Themes and sections nest, so one that straddles the edges of better ones is misplaced."""
    spans = [(o[0][0], o[-1][0]) for other in better for o in other.motive.occurrences]
    crossing = 0
    for notes in entry.motive.occurrences:
        a, b = notes[0][0], notes[-1][0]
        shares = ((min(b, d) - max(a, c)) / (min(b - a, d - c) or 1) for c, d in spans)
        crossing += any(EDGE < share < 1 - EDGE for share in shares)
    return 2 * crossing > len(entry.motive.occurrences)
