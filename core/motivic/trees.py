"""Boosted decision trees, evaluated without a training library.

Walking hundreds of trees is slow in Python, so each leaf is one bit of an array. A feature's
thresholds cut its values into bins, and a table holds the leaves that each bin can reach. The
intersection of a row's bins leaves one leaf in each tree. The cost is the same for every row.

Here a rest of 0.7 reaches the leaf 4 of the first tree, and a leap of 2 the leaf 1 of the second:

>>> forest = [[0, 0.5, 0, 4], [1, 7, 1, 3]]
>>> Trees(Model(features=["rest", "leap"], bias=-2, unit=0.5, trees=forest)).log_odds([0.7, 2])
0.5
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate
from operator import or_
from pathlib import Path
from struct import Struct
from typing import Any

import msgspec
import numpy as np

MAX_PROBABILITY = 0.99
"""A certainty counts as this, so that its log-odds can be weighed against others."""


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
        self._bias, self._unit = model.bias, model.unit
        leaves = _Leaves(model)
        words = math.ceil(len(leaves.byte_values) / 8)
        self._byte_values = np.zeros(8 * words, np.float32)
        self._byte_values[: len(leaves.byte_values)] = leaves.byte_values

        # Complex numbers sort by their real part first. So with the feature's number as that part
        # and its value as the other, one search finds the bins of all the features.
        self._feature_numbers = np.arange(len(self.features), dtype=complex)
        edges, table = [], bytearray()
        for feature in range(len(self.features)):
            for edge, reachable in leaves.bins(feature):
                edges.append(complex(feature, edge))
                table += reachable.to_bytes(8 * words, "little")
        self._edges = np.array(edges)
        self._reachable = np.frombuffer(table, np.uint64).reshape(-1, words)
        self._pack = Struct(f"{len(self.features)}d").pack  # Quicker than numpy's own conversion.

    def log_odds(self, row: Sequence[float]) -> float:
        values = self._feature_numbers.copy()
        values.imag = np.frombuffer(self._pack(*row))
        reached = np.bitwise_and.reduce(self._reachable.take(self._edges.searchsorted(values), 0))
        total = self._byte_values.dot(np.bitwise_count(reached.view(np.uint8)))
        return self._bias + self._unit * float(total)

    def probability(self, row: Sequence[float]) -> float:
        return logistic(self.log_odds(row))


class _Leaves:
    """Gives each leaf of a model a bit, so that a set of leaves is an integer.

    The leaves in one byte have the same value, which makes summing them a matter of counting bits.
    """

    def __init__(self, model: Model) -> None:
        self.byte_values: list[int] = []
        self._next_bit: dict[int, int] = {}
        # For each feature and threshold, the leaves under its first and under its second branches.
        self._below: list[dict[float, int]] = [defaultdict(int) for _ in model.features]
        self._above: list[dict[float, int]] = [defaultdict(int) for _ in model.features]
        self._all = sum(map(self._add, model.trees))

    def bins(self, feature: int) -> Iterator[tuple[float, int]]:
        """The upper edge of each of the feature's bins, and the leaves that it can reach."""
        below, above = self._below[feature], self._above[feature]
        edges = sorted(below)
        too_low = accumulate([below[edge] for edge in edges], or_, initial=0)
        too_high = [*accumulate([above[edge] for edge in reversed(edges)], or_, initial=0)][::-1]
        for edge, low, high in zip([*edges, math.inf], too_low, too_high, strict=True):
            yield edge, self._all ^ (low | high)

    def _add(self, tree: Any) -> int:
        """Returns the set of the tree's leaves."""
        if isinstance(tree, int):
            bit = self._next_bit.get(tree, 0)
            if bit % 8 == 0:  # This value has no byte with room in it.
                bit = 8 * len(self.byte_values)
                self.byte_values.append(tree)
            self._next_bit[tree] = bit + 1
            return 1 << bit
        feature, threshold, first, second = tree
        below, above = self._add(first), self._add(second)
        self._below[feature][threshold] |= below
        self._above[feature][threshold] |= above
        return below | above


def logistic(log_odds: float) -> float:
    return 0.5 + 0.5 * math.tanh(log_odds / 2)


def log_odds(probability: float) -> float:
    probability = min(max(probability, 1 - MAX_PROBABILITY), MAX_PROBABILITY)
    return math.log(probability / (1 - probability))


@cache
def load(path: Path) -> Trees:
    """Read a model file, once for all the analyzers of a process."""
    return Trees(msgspec.json.decode(path.read_bytes(), type=Model))
