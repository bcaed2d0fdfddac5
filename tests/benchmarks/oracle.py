"""The miner on one dimension, beside the factor oracle of the `vmo` package (install it first)."""

import argparse
import time
from collections import Counter
from pathlib import Path

from vmo.VMO.oracle import FO

from motivic.miner import Miner, MinerSettings
from motivic.note import Note
from tests.benchmarks.corpus import read_set


def mine(notes):
    miner = Miner(MinerSettings(dimensions=("pitch",), cycles=False, ornament=0), Counter())
    for note in notes:
        miner.hear(note)


def build_oracle(notes):
    oracle = FO()
    for note in notes:
        oracle.add_state(note.pitch)


def cost(job, pieces):
    lines = [[Note(n[0], n[2], n[3], 1, line=0) for n in piece["notes"]] for piece in pieces]
    start = time.process_time()
    for notes in lines:
        job(notes)
    return (time.process_time() - start) / sum(map(len, lines)) * 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds motives/")
    pieces = read_set(parser.parse_args().data / "motives" / "jku-mono.jsonl")
    ours, theirs = (min(cost(job, pieces) for _ in range(9)) for job in (mine, build_oracle))
    print(f"{ours:.1f} µs a note against {theirs:.1f}: {ours / theirs:.1f} times")


if __name__ == "__main__":
    main()
