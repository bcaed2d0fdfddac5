"""What both papers propose, and how its edges are chosen."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from motivic.align import Heard

PEER_SIZE_RATIO = 0.7
"""Motives whose sizes are within this ratio compete for the same notes."""
# Shares of an occurrence.
MOSTLY = 0.75
WHOLLY = 0.9
CLEAR_BOUNDARY = 0.5
"""The strength from which a boundary starts a theme."""
# In trimming, in nats: what a sure boundary is worth, and what a note must earn to stay.
BOUNDARY_WORTH = 5.0
NOTE_COST = 0.8


class Candidate(NamedTuple):
    """Occurrences of what may be a motive, each with as many notes, the present one last."""

    runs: list[list[Heard]]
    complete: bool
    """Whether these are all that there are, so that the past need not be scanned."""


def trim(
    boundaries: Sequence[float], gains: Sequence[float], firsts: range, stops: range
) -> tuple[int, int]:
    """The first note and the stop, of those given, that best trade evidence for boundaries.

    There is a gain for each note, and a boundary before each note and after the last.
    """
    total = list(accumulate(gain - NOTE_COST for gain in gains))
    first = max(firsts, key=lambda i: BOUNDARY_WORTH * boundaries[i] - total[i])
    stops = range(max(stops.start, first + 3), max(stops.stop, first + 4))
    return first, max(stops, key=lambda i: BOUNDARY_WORTH * boundaries[i] + total[i - 1])
