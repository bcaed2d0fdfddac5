"""Scores the summary's motives with the MIREX three-layer measure."""

from statistics import mean, median

from mir_eval.pattern import three_layer_FPR

from tests.benchmarks.corpus import analyse, name, perform


def score(pieces, human=None, config=None):
    """Means over pieces. Only motives of the sizes that a set's annotators sought are counted."""
    rows = []
    for piece in pieces:
        notes = piece["notes"] if human is None else perform(piece["notes"], (human, piece["id"]))
        shortest, longest = piece["lengths"]
        truth = [
            [[name(notes[i]) for i in occurrence] for occurrence in pattern]
            for pattern in piece["patterns"]
        ]
        found = [
            list(motive.occurrences)
            for motive in analyse(notes, config)[-1].motives
            if shortest <= median(map(len, motive.occurrences)) <= longest
        ]
        rows.append(three_layer_FPR(truth, found) if found else (0.0, 0.0, 0.0))
    return dict(zip(("f1", "precision", "recall"), map(mean, zip(*rows, strict=True)), strict=True))
