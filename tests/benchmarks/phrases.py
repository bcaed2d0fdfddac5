"""Phrase boundaries against labelled ones: F1 at the exact note, and calibration.

python -m tests.benchmarks.phrases SET.jsonl... [--human SEED] [--medley N]
"""

import argparse
import random
from bisect import bisect_right
from collections import defaultdict
from pathlib import Path
from statistics import mean, median

import numpy as np
from mir_eval.onset import f_measure

from tests.benchmarks import corpus
from training.corpus import f1, medley


def hear(pieces, human):
    """Each piece's events, and its true phrase starts. Neither counts the first note."""
    for piece in pieces:
        notes = piece["notes"]
        if human is not None:
            notes = corpus.perform(notes, f"{human}/{piece['id']}")
        first = corpus.name(notes[0])
        *said, summary = corpus.analyse(notes)
        yield (
            [e for e in said if e.type == "boundary" and e.line == 0 and start(e) != first],
            set(summary.boundaries) - {first},
            {corpus.name(notes[i]) for i in piece["phrase_starts"]} - {first},
        )


def start(boundary):
    return boundary.onset, boundary.pitch


def score(pieces, human=None):
    """F1 of live phrases, of the summary's, and of the segment level alone."""
    return scores(list(hear(pieces, human)))


def score_endings(pieces, human=None):
    """An `ending` is right in the gap before a phrase. Its wait is from the last note's release."""
    pairs, waits = [], []
    for piece in pieces:
        notes, truth = piece["notes"], set(piece["phrase_starts"]) - {0}
        if human is not None:
            notes = corpus.perform(notes, f"{human}/{piece['id']}")
        times = [event.t for event in corpus.analyse(notes) if event.type == "ending"]
        gaps = {bisect_right(notes, t, key=lambda note: note[0]): t for t in reversed(times)}
        gaps.pop(len(notes), None)
        pairs.append((set(gaps), truth))
        waits += [t - sum(notes[gap - 1][:2]) for gap, t in gaps.items() if gap in truth]
    return {"f1": f1(pairs), "median wait": median(waits)}


def score_concerts(folder):
    """Means over performances, within 0.75 s of their labelled phrases or else sections."""
    rows = []
    for piece in corpus.read_set(folder / "labels.jsonl"):
        truth = piece.get("phrases") or [start for start, *_ in piece["sections"]]
        said = corpus.analyse_file(folder / f"{piece['id']}.mid")
        marks = [e.onset for e in said if e.type == "boundary" and e.level == "phrase"]
        rows.append(f_measure(np.array(truth[1:]), np.array(marks[1:]), window=0.75))
    return dict(zip(("f1", "precision", "recall"), np.mean(rows, axis=0), strict=True))


def scores(heard):
    def level(name):
        return f1(({start(e) for e in said if e.level == name}, truth) for said, _, truth in heard)

    revised = f1((found, truth) for _, found, truth in heard)
    return {"live": level("phrase"), "revised": revised, "segment": level("segment")}


def calibration(heard):
    """For phrase boundaries in each fifth of `strength`: count, mean strength, and share right."""
    bands = defaultdict(list)
    for said, _, truth in heard:
        for e in said:
            if e.level == "phrase":
                bands[min(int(5 * e.strength), 4)].append((e.strength, start(e) in truth))
    return [(len(b), *map(mean, zip(*b, strict=True))) for _, b in sorted(bands.items())]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--human", type=int, metavar="SEED", help="play as a person might")
    parser.add_argument("--medley", type=int, metavar="N", help="play N pieces with no reset")
    args = parser.parse_args()
    for path in args.sets:
        pieces, rng = corpus.read_set(path), random.Random(0)
        if size := args.medley:
            rng.shuffle(pieces)
            pieces = [medley(pieces[i : i + size], rng) for i in range(0, len(pieces), size)]
        heard = list(hear(pieces, args.human))
        print(path.stem, *(f"{name} {value:.3f}" for name, value in scores(heard).items()))
        for count, strength, right in calibration(heard):
            print(f"  strength {strength:.2f}: {right:.2f} right, of {count}")


if __name__ == "__main__":
    main()
