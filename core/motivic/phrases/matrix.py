"""The variation matrix (Wilder, section 5.1): an edit distance between two runs of notes.

One note dropped, and one replaced at half the cost:

>>> distance("CDEFG", "CEFA", lambda a, b: (a != b) / 2)
1.5
"""

from collections.abc import Callable, Sequence


def distance[T](a: Sequence[T], b: Sequence[T], cost: Callable[[T, T], float]) -> float:
    """Equation 3: a note added or dropped costs 1, and one replaced costs from 0 to 1."""
    row = [float(j) for j in range(len(b) + 1)]
    for i, x in enumerate(a, 1):
        diagonal, row[0] = row[0], i
        for j, y in enumerate(b, 1):
            diagonal, row[j] = row[j], min(row[j] + 1, row[j - 1] + 1, diagonal + cost(x, y))
    return row[-1]
