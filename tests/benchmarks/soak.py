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

PIECE, STRETCH = 2500, 200_000
"""In notes, so that every stretch has the same mix of piano, solos and drums."""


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
    parser.add_argument("--notes", type=int, default=10_000_000)
    figures, first = costs(stream(programme()), Analyzer()), None
    print("    notes  µs a note  resident MB  cost and memory over the first stretch's")
    for heard in range(STRETCH, parser.parse_args().notes + 1, STRETCH):
        spent = measure = 0.0
        for _ in range(STRETCH // PIECE):
            spent += sum(itertools.islice(figures, PIECE))
            measure += yardstick()
        cost, megabytes = spent / measure, psutil.Process().memory_info().rss / 1e6
        first_cost, first_megabytes = first = first or (cost, megabytes)
        ratios = f"{cost / first_cost:8.2f}{megabytes / first_megabytes:8.2f}"
        print(f"{heard:9}{spent / STRETCH:11.1f}{megabytes:13.1f}{ratios}", flush=True)


if __name__ == "__main__":
    main()
