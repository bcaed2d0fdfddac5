"""How well line 0 matches labelled melodies: `python -m tests.benchmarks.melody SET.jsonl...`."""

import argparse
from pathlib import Path
from statistics import mean

from motivic import events
from tests.benchmarks import corpus


def score(pieces, human=None) -> dict[str, float]:
    """Means over the pieces. With `human`, a seed, each is first played as a person might."""
    rows = []
    for piece in pieces:
        notes = piece["notes"]
        if human is not None:
            notes = corpus.perform(notes, f"{human}/{piece['id']}")
        truth = {corpus.name(notes[index]) for index in piece["melody"]}
        found = {
            (event.onset, event.pitch)
            for event in corpus.analyse(notes)
            if isinstance(event, events.Note) and event.line == 0
        }
        hits = len(found & truth)
        rows.append((hits / len(found), hits / len(truth), 2 * hits / (len(found) + len(truth))))
    return dict(zip(("precision", "recall", "f1"), map(mean, zip(*rows, strict=True)), strict=True))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--human", type=int, metavar="SEED")
    arguments = parser.parse_args()
    for path in arguments.sets:
        figures = score(corpus.read_set(path), arguments.human)
        print(path.stem, *(f"{name} {value:.3f}" for name, value in figures.items()), sep="  ")
