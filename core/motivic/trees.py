"""Boosted decision trees, evaluated without a training library.

Walking hundreds of trees is slow in Python, so all their leaves are bits of one integer. Each
feature's value selects the leaves that it can reach, and the intersection leaves one in each tree.
The cost is the same for every input, and depends on the features far more than on the trees.
"""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, reduce
from itertools import accumulate
from operator import and_, getitem, or_
from pathlib import Path
from typing import Any

import msgspec


class Model(msgspec.Struct, frozen=True, kw_only=True):
    """A model file. The log-odds are `bias`, plus `unit` times the sum of the leaves reached.

    A tree is a leaf, which is a whole number from 0 up, or [feature, threshold, tree, tree], whose
    first branch takes the values up to and including the threshold.
    """

    features: list[str]
    bias: float
    unit: float
    trees: list[Any]


class Trees:
    """A yes-or-no classifier. A row holds a number for each of `features`, in that order."""

    def __init__(self, model: Model) -> None:
        self.features = tuple(model.features)
        self._bias = model.bias
        leaves: list[int] = []
        # For each feature and threshold, the leaves under its first and under its second branches.
        lower: list[dict[float, int]] = [defaultdict(int) for _ in self.features]
        upper: list[dict[float, int]] = [defaultdict(int) for _ in self.features]

        def number_leaves(tree: Any) -> int:
            if isinstance(tree, int):
                leaves.append(tree)
                return 1 << len(leaves) - 1
            feature, threshold, first, second = tree
            below, above = number_leaves(first), number_leaves(second)
            lower[feature][threshold] |= below
            upper[feature][threshold] |= above
            return below | above

        every = sum(map(number_leaves, model.trees))
        self._thresholds = [sorted(splits) for splits in lower]
        self._reachable: list[list[int]] = []
        for thresholds, below, above in zip(self._thresholds, lower, upper, strict=True):
            passed = accumulate(map(below.__getitem__, thresholds), or_, initial=0)
            unmet = [*accumulate(map(above.__getitem__, thresholds[::-1]), or_, initial=0)][::-1]
            self._reachable.append([every ^ (a | b) for a, b in zip(passed, unmet, strict=True)])
        # The leaves' values, one binary digit at a time, so that summing them is counting bits.
        self._digits = [
            (model.unit * digit, int("".join("1" if v & digit else "0" for v in leaves[::-1]), 2))
            for digit in (1 << place for place in range(max(leaves).bit_length()))
        ]

    def log_odds(self, row: Sequence[float]) -> float:
        bins = map(bisect_left, self._thresholds, row, strict=False)
        reached: int = reduce(and_, map(getitem, self._reachable, bins, strict=False))
        total = self._bias
        for worth, leaves in self._digits:
            total += worth * (reached & leaves).bit_count()
        return total

    def probability(self, row: Sequence[float]) -> float:
        return logistic(self.log_odds(row))


def logistic(log_odds: float) -> float:
    return 0.5 + 0.5 * math.tanh(log_odds / 2)


def log_odds(probability: float) -> float:
    """Within 4.6 either way, so that a certainty can be weighed."""
    probability = min(max(probability, 0.01), 0.99)
    return math.log(probability / (1 - probability))


@cache
def load(path: Path) -> Trees:
    """Read a model file, once for all the analyzers of a process."""
    return Trees(msgspec.json.decode(path.read_bytes(), type=Model))
