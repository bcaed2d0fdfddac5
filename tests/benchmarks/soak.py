"""Millions of notes of varied music through one analyzer: do memory and cost stay flat?

The machine's own speed drifts, so each stretch is also set against a yardstick run beside it:
a fresh analyzer on a fixed short piece.
"""

import argparse
import itertools

import psutil

from motivic import Analyzer
from tests.benchmarks import music
from tests.benchmarks.timing import costs, stream

PIECE, STRETCHES = 2500, 20
"""So that, by default, every stretch has the same mix of piano, solos and drums."""


def programme():
    now = 0.0
    for seed in itertools.count():
        player = (music.piano, music.solo, music.piano, music.drums)[seed % 4]
        for onset, *rest in music.first(PIECE, player(seed)):
            yield [now + onset, *rest]
        now += onset + 5


def yardstick():
    return sum(costs(stream(music.first(100, music.piano(0)))))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--notes", type=int, default=2_000_000)
    size = parser.parse_args().notes // STRETCHES
    figures, rows = costs(stream(programme()), Analyzer()), []
    print("    notes  µs a note  over yardstick  resident MB")
    for stretch in range(1, STRETCHES + 1):
        spent = measure = 0.0
        for _ in range(size // 1000):
            spent += sum(itertools.islice(figures, 1000))
            measure += yardstick()
        rows.append((spent / measure, psutil.Process().memory_info().rss / 1e6))
        print(f"{stretch * size:9}{spent / size:11.1f}{rows[-1][0]:16.1f}{rows[-1][1]:13.1f}")
    # The first stretch fills the window.
    for column, title in enumerate(("cost", "memory")):
        later = [row[column] / rows[1][column] for row in rows[1:]]
        print(f"{title} over the second stretch's: {min(later):.2f} to {max(later):.2f}")


if __name__ == "__main__":
    main()
