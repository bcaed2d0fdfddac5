"""What both papers propose, and how its edges are chosen."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from motivic.align import Heard

PEER, MOSTLY, WHOLLY = 0.7, 0.75, 0.9
"""Motives within this ratio of sizes are peers. The others are shares of an occurrence."""
CLEAR = 0.5
"""The strength of a boundary that starts a theme."""
BOUNDARY_WORTH, NOTE_TOLL = 5.0, 0.8
"""In trimming: the nats that a sure boundary is worth, and that a note must earn to stay."""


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
    total = list(accumulate(gain - NOTE_TOLL for gain in gains))
    first = max(firsts, key=lambda i: BOUNDARY_WORTH * boundaries[i] - total[i])
    stops = range(max(stops.start, first + 3), max(stops.stop, first + 4))
    return first, max(stops, key=lambda i: BOUNDARY_WORTH * boundaries[i] + total[i - 1])
