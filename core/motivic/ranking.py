"""Selects the motives of a summary: the most salient at two scales, with no near-duplicates."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from motivic.events import NoteName, Occurrence, RankedMotive


class Scale(NamedTuple):
    most: int
    peers: float
    """Motives whose lengths are within this ratio compete for the same notes."""
    shared: float
    """One that has this share of its notes in better peers adds too little."""
    length_power: float
    """How much length counts. Salience itself stops growing with it after a few seconds."""


CELLS = Scale(most=12, peers=2.5, shared=0.5, length_power=0.0)
THEMES = Scale(most=6, peers=1.3, shared=0.7, length_power=1.5)
LONGEST_CELL = 14
COUNT_POWER = 0.2
PART, LEAST_MERIT = 0.05, 0.03
"""The share of its merit that a mere part keeps, and that of the best which any other needs."""
CLEARLY = 1.5
"""The ratio from which one motive is clearly longer than another, or comes clearly more often."""
EDGE = 0.25
"""Spans that overlap by more than this share, and less than all but this, cross each other."""


class Span(NamedTuple):
    start: float
    end: float


@dataclass(slots=True, eq=False)
class Contender:
    motive: RankedMotive
    notes: set[NoteName]
    length: float
    scale: Scale
    merit: float


def select(motives: Iterable[RankedMotive]) -> tuple[RankedMotive, ...]:
    """The most salient first, after the named ones, which take nothing from the others."""
    motives = list(motives)
    entries = [_contender(motive) for motive in motives if not motive.name]
    for entry in entries:
        if _only_within(entry, [other for other in entries if other.length > entry.length]):
            entry.merit *= PART
    chosen: list[Contender] = []
    for entry in sorted(entries, key=lambda entry: (entry.scale is THEMES, -entry.merit)):
        if _adds_enough(entry, chosen):
            chosen.append(entry)
    kept = [motive for motive in motives if motive.name] + [entry.motive for entry in chosen]
    return tuple(sorted(kept, key=lambda motive: (not motive.name, -motive.salience)))


def best_first(motives: list[RankedMotive]) -> list[RankedMotive]:
    """The best cell and the best theme, then the second best of each, and so on."""
    ranked = sorted(motives, key=_merit, reverse=True)
    cells, themes = ([m for m in ranked if _scale(m) is scale] for scale in (CELLS, THEMES))
    return [motive for pair in zip_longest(cells, themes) for motive in pair if motive]


def _contender(motive: RankedMotive) -> Contender:
    notes = {note for occurrence in motive.occurrences for note in occurrence}
    return Contender(motive, notes, _length(motive), _scale(motive), _merit(motive))


def _length(motive: RankedMotive) -> float:
    """In notes, on average."""
    return sum(map(len, motive.occurrences)) / len(motive.occurrences)


def _scale(motive: RankedMotive) -> Scale:
    return THEMES if _length(motive) > LONGEST_CELL else CELLS


def _merit(motive: RankedMotive) -> float:
    odds = motive.salience / (1.001 - motive.salience)
    return (
        odds
        * math.pow(_length(motive), _scale(motive).length_power)
        * math.pow(motive.count, COUNT_POWER)
    )


def _adds_enough(entry: Contender, chosen: list[Contender]) -> bool:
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


def _competes(better: Contender, entry: Contender) -> bool:
    """A clearly longer motive does not stand for a shorter one that comes clearly more often."""
    ratio = better.length / entry.length
    more_often = len(entry.motive.occurrences) >= CLEARLY * len(better.motive.occurrences)
    peers = entry.scale.peers
    return 1 / peers < ratio < peers and not (more_often and ratio >= CLEARLY)


def _only_within(entry: Contender, others: list[Contender]) -> bool:
    """Whether it is not closed: a mere part of another, which it never comes without."""
    return any(
        entry.motive.count <= other.motive.count
        and len(entry.notes & other.notes) > (1 - EDGE) * len(entry.notes)
        for other in others
    )


def _mostly_crosses(entry: Contender, better: list[Contender]) -> bool:
    """Themes and sections nest, so one that straddles the edges of better ones is misplaced."""
    spans = [_span(notes) for other in better for notes in other.motive.occurrences]
    crossing = sum(
        any(EDGE < _overlap(own, span) < 1 - EDGE for span in spans)
        for own in map(_span, entry.motive.occurrences)
    )
    return 2 * crossing > len(entry.motive.occurrences)


def _span(notes: Occurrence) -> Span:
    (start, _), (end, _) = notes[0], notes[-1]
    return Span(start, end)


def _overlap(a: Span, b: Span) -> float:
    """As a share of the shorter."""
    shorter = min(a.end - a.start, b.end - b.start)
    return (min(a.end, b.end) - max(a.start, b.start)) / (shorter or 1)
