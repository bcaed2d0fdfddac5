"""Similarity ballooning (Wilder, section 5.3): joins fragments into a group heard elsewhere.

Departure: the paper first asks that the small group match another small one. Live, a fragment's
twin may be yet to come, so only the joined group has to find a match.

Among phrases of six notes, C E G | c G becomes one group if C E G c G was a phrase before.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from statistics import median_high

from motivic.phrases.groups import Change, Group, has_match

FRAGMENT_NOTES = 4
"""A fragment has fewer notes than this."""
FRAGMENTED_SHARE = 0.15
"""Ballooning starts when more than this share of neighbouring pairs are both fragments."""


def balloon(groups: Sequence[Group], at: int, allow: Callable[[Change], bool]) -> Change | None:
    """The change that joins `groups[at]` to its smaller neighbour, if it is due and allowed."""
    sizes = [len(group) for group in groups]
    pairs = sum(a < FRAGMENT_NOTES and b < FRAGMENT_NOTES for a, b in pairwise(sizes))
    if pairs <= FRAGMENTED_SHARE * (len(sizes) - 1) or sizes[at] >= median_high(sizes):
        return None
    neighbours = [i for i in (at - 1, at + 1) if 0 <= i < len(groups)]
    first, second = sorted((at, min(neighbours, key=sizes.__getitem__)))
    change = Change([], [groups[second][0]], "ballooning")
    others = [other for i, other in enumerate(groups) if i not in (first, second)][::-1]
    return change if allow(change) and has_match(groups[first] + groups[second], others) else None
