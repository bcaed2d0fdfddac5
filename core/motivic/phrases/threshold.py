"""Adaptive thresholds and weighting factors (Wilder, sections 4.1 and 4.2).

The paper adapts to a whole piece; here the data is a sliding window. It inverts its deltas, so that
candidates fall under a threshold; here they rise above it. It moves a threshold in increments until
the band is met; here it goes straight to the band's edge. A range has a least width, or the
jitter of an all but static attribute would weigh as much as a real change.
"""

from bisect import bisect_left, insort
from collections import deque

WINDOW = 64
FEWEST_CANDIDATES = 15
MOST_CANDIDATES = 45
"""The band, in percent of the window. Equal values may leave fewer."""


class Threshold:
    """The recent changes of one attribute. They are whole numbers, so the sums never drift."""

    __slots__ = ("_arrived", "_least_range", "_squares", "_sum", "level", "ranked")

    def __init__(self, least_range: int = 0) -> None:
        self._least_range = least_range
        self.level: float = 0
        self.ranked: list[int] = []
        self._arrived: deque[int] = deque()
        self._sum = self._squares = 0

    def weigh(self, change: int) -> float:
        """Adapt to a change, and return its depth among the candidates: 0 if it is none of them.

        Nothing rises above the level of a static attribute, which so drops out.
        """
        ranked, size = self.ranked, len(self.ranked)
        self._arrived.append(change)
        if size == WINDOW:
            oldest = self._arrived.popleft()
            if oldest != change:
                del ranked[bisect_left(ranked, oldest)]
                insort(ranked, change)
        else:
            oldest, size = 0, size + 1
            insort(ranked, change)
        total = self._sum = self._sum + change - oldest
        squares = self._squares = self._squares + change * change - oldest * oldest

        level: float = (size * squares - total * total) ** 0.5 / size
        if level > (highest := ranked[-1 - size * FEWEST_CANDIDATES // 100]):
            level = highest
        elif level < (lowest := ranked[-1 - size * MOST_CANDIDATES // 100]):
            level = lowest
        self.level = level
        if change <= level:
            return 0.0
        return (change - level) / max(ranked[-1] - level, self._least_range)
