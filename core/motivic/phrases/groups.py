"""Runs of steps, how they are compared (Wilder, section 5.1), and changes to their boundaries."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from motivic.phrases.matrix import distance
from motivic.phrases.step import Step

Group = list[Step]
"""The notes of one phrase."""

STEPS_COMPARED = 8
MODELS_COMPARED = 3
"""Together these bound the cost of a search for a match."""
TOLERANCE = 0.25
"""The share of their steps in which two matching groups may differ."""


class Change(NamedTuple):
    """Phrases begin on the `added` steps, and no longer on the `removed` ones."""

    added: Sequence[Step]
    removed: Sequence[Step]
    reason: str


def step_cost(a: Step, b: Step) -> float:
    """Half for another interval, beyond a change of mode, and half for another rhythm."""
    other_interval = abs(a.interval - b.interval) > 1
    other_rhythm = not 0.75 < a.wait / b.wait < 1 / 0.75
    return (other_interval + other_rhythm) / 2


def has_match(group: Group, others: Iterable[Group]) -> bool:
    """Whether one of the few `others` nearest to its size opens in the same way."""
    opening = group[1 : 1 + STEPS_COMPARED]
    for peer in sorted(others, key=lambda other: abs(len(other) - len(group)))[:MODELS_COMPARED]:
        if abs(len(peer) - len(group)) > TOLERANCE * len(group):
            break
        model = peer[1 : 1 + STEPS_COMPARED]
        # Equation 4: the difference in size is not held against them.
        apart = distance(opening, model, step_cost) - abs(len(opening) - len(model))
        if apart < TOLERANCE * min(len(opening), len(model)):
            return True
    return False
