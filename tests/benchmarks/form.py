"""Scores `section` events on whole performances whose `sections` are labelled.

A label is `[start, end, name]`, and a prime after the name marks a variant.
"""

from bisect import bisect_right
from statistics import harmonic_mean, mean

import numpy as np
from mir_eval.onset import f_measure

from motivic import events
from tests.benchmarks.corpus import analyse_file, read_set

STEP, NEAR = 0.1, 2.0
"""Seconds: between the moments that are judged, and within which a start is right."""


def judge(told, labels):
    """A moment is right if the earlier time that it is said to repeat is in a like section."""
    starts, times = [label[0] for label in labels], [event.t for event in told]

    def kind(t):
        start, end, name = labels[max(0, bisect_right(starts, t) - 1)]
        return name.rstrip("'") if start <= t < end else None

    claims, returns, seen = [], [], set()
    for start, end, name in labels:
        for t in start + STEP * np.arange(int((end - start) / STEP)):
            number, right = bisect_right(times, t), False
            if number and (event := told[number - 1]).earlier is not None:
                then = event.earlier + (t - event.since) * event.tempo
                leeway = max(1, (t - event.since) / 20)
                right = then < t - NEAR and kind(t) in map(
                    kind, (then - leeway, then, then + leeway)
                )
                claims.append(bool(right))
            returns += [bool(right)] * (name in seen)
        seen.add(name)
    precision, recall = mean(claims or [0]), mean(returns or [0])
    said = np.unique([event.since for event in told])
    return {
        "precision": precision,
        "recall": recall,
        "f1": harmonic_mean([precision, recall]),
        "starts": f_measure(np.array(starts), said, window=NEAR)[0],
    }


def score(folder):
    """Means over pieces."""
    rows = []
    for piece in read_set(folder / "labels.jsonl"):
        said = analyse_file(folder / f"{piece['id']}.mid")
        rows.append(judge([e for e in said if type(e) is events.Section], piece["sections"]))
    return {name: mean(row[name] for row in rows) for name in rows[0]}
