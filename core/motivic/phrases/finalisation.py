"""Segment finalisation (Wilder, section 5.2): mends a group that has a large gap inside it.

Departure: a gap counts the whole wait between onsets as well as the rest in it, since a legato
player ends a phrase with a long note.

In C D E F | G - c B A G, the long G is alone before the gap and nearer to the F, so the boundary
moves: C D E F G | c B A G.
"""

from collections.abc import Callable, Sequence
from statistics import median_low

from motivic.phrases.arrival import Arrival
from motivic.phrases.groups import Change, Group, has_match

LARGE_GAP_PULSES = 2.0
"""A large gap is also as wide as those that usually part the groups."""


def gap(arrival: Arrival) -> float:
    return arrival.wait + arrival.rest


def finalise(groups: Sequence[Group], at: int, allow: Callable[[Change], bool]) -> Change | None:
    """The first allowed change that mends the widest gap of `groups[at]`, if that gap is large."""
    group = groups[at]
    if len(group) < 2:
        return None
    split = max(group[1:], key=gap)
    if gap(split) < max(LARGE_GAP_PULSES * split.pulse, median_low([gap(g[0]) for g in groups])):
        return None
    cut = group.index(split)
    left, right = group[:cut], group[cut:]
    # Each side, the boundary that it would cross, and the group that it would make.
    moves = []
    if at > 0:
        moves.append((left, group[0], groups[at - 1] + left))
    if at + 1 < len(groups):
        moves.append((right, groups[at + 1][0], right + groups[at + 1]))
    others = [other for i, other in enumerate(groups) if abs(i - at) > 1][::-1]

    for side, boundary, joined in moves:
        if len(side) == 1:
            # 5.2.1: a lone note goes to the neighbour, if that is nearer.
            change = Change([split], [boundary], "boundary split")
            if gap(boundary) < gap(split) and allow(change):
                return change
        else:
            # 5.2.2: a longer side goes there if the result is heard elsewhere.
            change = Change([split], [boundary], "mid-point split")
            if allow(change) and has_match(joined, others):
                return change
    residue = Change([split], [], "mid-point split")
    return residue if len(left) > 1 and len(right) > 1 and allow(residue) else None
