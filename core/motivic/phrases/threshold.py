"""Adaptive thresholds and weighting factors (Wilder, sections 4.1 and 4.2).

The paper adapts to a whole piece; here the data is a sliding window. It inverts its deltas, so that
candidates fall under a threshold; here they rise above it. It moves a threshold in increments until
the band is met; here it goes straight to the band's edge. A range has a least width, or the
jitter of an all but static attribute would weigh as much as a real change.

The level here is the standard deviation, and the 7 lies about halfway from it to the largest:

>>> threshold = Threshold()
>>> weights = [threshold.weigh(change) for change in (0, 0, 0, 0, 0, 0, 0, 10, 10, 7)]
>>> round(threshold.level, 1), round(weights[-1], 2)
(4.2, 0.48)
"""

from bisect import bisect_left, insort
from collections import deque
from math import sqrt

WINDOW_NOTES = 64
MIN_CANDIDATES_PERCENT = 15
MAX_CANDIDATES_PERCENT = 45
"""The band: how much of the window may be above the level. Equal values may leave fewer."""


class Threshold:
    """The recent changes of one attribute. They are whole numbers, so the sums never drift."""

    __slots__ = ("_arrived", "_min_range", "_squares", "_sum", "level", "ranked")

    def __init__(self, min_range: int = 0) -> None:
        self._min_range = min_range
        self.level: float = 0
        self.ranked: list[int] = []
        self._arrived: deque[int] = deque()
        self._sum = self._squares = 0

    def weigh(self, change: int) -> float:
        """Adapt to a change, and return its depth among the candidates: 0 if it is none of them.

        Nothing rises above the level of a static attribute, which so drops out.
        """
        ranked, arrived = self.ranked, self._arrived
        arrived.append(change)
        size = len(arrived)
        if size > WINDOW_NOTES:
            size, oldest = WINDOW_NOTES, arrived.popleft()
            if oldest == change:  # The window holds what it held, so the level stands.
                return self._depth(change) if change > self.level else 0.0
            del ranked[bisect_left(ranked, oldest)]
        else:
            oldest = 0
        insort(ranked, change)
        total = self._sum = self._sum + change - oldest
        squares = self._squares = self._squares + change * change - oldest * oldest

        level: float = sqrt(size * squares - total * total) / size
        if level > (highest := ranked[-1 - size * MIN_CANDIDATES_PERCENT // 100]):
            level = highest
        elif level < (lowest := ranked[-1 - size * MAX_CANDIDATES_PERCENT // 100]):
            level = lowest
        self.level = level
        return self._depth(change) if change > level else 0.0

    def _depth(self, change: int) -> float:
        return (change - self.level) / max(self.ranked[-1] - self.level, self._min_range)
