"""Runs of notes, how they are compared (Wilder, section 5.1), and changes to their boundaries."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from motivic.phrases.arrival import Arrival
from motivic.phrases.matrix import distance

Group = list[Arrival]
"""The notes of one phrase."""

NOTES_COMPARED = 8
GROUPS_COMPARED = 3
"""Together these bound the cost of a search for a match."""
MISMATCH_SHARE = 0.25
"""The share of their notes in which two matching groups may differ."""


class Change(NamedTuple):
    """Phrases begin on the `added` notes, and no longer on the `removed` ones."""

    added: Sequence[Arrival]
    removed: Sequence[Arrival]
    reason: str


def replacement_cost(a: Arrival, b: Arrival) -> float:
    """Half for another interval, beyond a change of mode, and half for another rhythm."""
    other_interval = abs(a.interval - b.interval) > 1
    other_rhythm = not 0.75 < a.wait / b.wait < 1 / 0.75
    return (other_interval + other_rhythm) / 2


def has_match(group: Group, others: Iterable[Group]) -> bool:
    """Whether one of the few `others` nearest to its size opens in the same way."""
    opening = group[1 : 1 + NOTES_COMPARED]
    for peer in sorted(others, key=lambda other: abs(len(other) - len(group)))[:GROUPS_COMPARED]:
        if abs(len(peer) - len(group)) > MISMATCH_SHARE * len(group):
            break
        known = peer[1 : 1 + NOTES_COMPARED]
        # Equation 4: the difference in size is not held against them.
        apart = distance(opening, known, replacement_cost) - abs(len(opening) - len(known))
        if apart < MISMATCH_SHARE * min(len(opening), len(known)):
            return True
    return False
