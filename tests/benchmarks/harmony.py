"""Scores `key` and `chord` events by the share of the time for which the latest one is right.

A label is `[time, tonic, mode]` or `[time, root, triad]`. Time that is labelled null is left out.
"""

from bisect import bisect_right
from statistics import mean

import numpy as np

from tests.benchmarks.corpus import analyse_file, read_set

STEP = 0.1


def share_right(said, labels, end):
    def at(rows, t):
        number = bisect_right(rows, t, key=lambda row: row[0])
        return tuple(rows[number - 1][1:]) if number else (None, None)

    pairs = [(at(said, t), at(labels, t)) for t in np.arange(labels[0][0], end, STEP)]
    return mean(heard == wanted for heard, wanted in pairs if wanted[0] is not None)


def score(folder):
    """Means over pieces, and the changes that were said for each one labelled."""
    rows = {"key": [], "chord": []}
    for piece in read_set(folder / "labels.jsonl"):
        said = analyse_file(folder / f"{piece['id']}.mid")
        keys = [(e.t, e.tonic, e.mode) for e in said if e.type == "key"]
        chords = [(e.t, e.root, e.triad) for e in said if e.type == "chord"]
        for kind, heard in (("key", keys), ("chord", chords)):
            if labels := piece.get(f"{kind}s"):
                right = share_right(heard, labels, piece["beats"][-1])
                rows[kind].append((right, len(heard), len(labels)))
    figures = {}
    for kind in filter(rows.get, rows):
        right, heard, labelled = np.mean(rows[kind], axis=0)
        figures |= {kind: right, f"{kind} changes": heard / labelled}
    return figures
