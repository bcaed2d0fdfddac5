"""Accuracy on a folder of labelled music, with the default settings unless told otherwise.

Fails if a figure is under its floor in `floors.toml`.
"""

import argparse
import sys
import tomllib
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from motivic import Config
from motivic.miner import MinerSettings
from motivic.motives import MotiveSettings
from tests.benchmarks import beats, following, form, harmony, melody, motives, phrases, themes
from tests.benchmarks.corpus import read_set

TASKS = {
    "motives": (motives.score, ["jku-mono", "jku-poly", "beethoven"]),
    "phrases": (phrases.score, ["dutch", "hymns-test", "jazz-test"]),
    "endings": (phrases.score_endings, ["dutch", "hymns-test", "jazz-test"]),
    "melody": (melody.score, ["vienna", "pop-test"]),
}
CONCERTS = {
    "themes": (themes.score, ["fugues", "mozart", "recitals", "sonatas", "evening"]),
    "sections": (form.score, ["sonatas", "pop"]),
    "following": (following.score, ["recitals"]),
    "beats": (beats.score, ["pop", "mozart", "sonatas", "fugues", "recitals", *beats.ENSEMBLES]),
    "harmony": (harmony.score, ["pop", "mozart", "sonatas"]),
    "piano-phrases": (phrases.score_concerts, ["mozart", "sonatas"]),
}
"""Real performances, which `--human` has nothing to add to."""
WITHOUT = {
    "variants": Config(motives=MotiveSettings(variants=False)),
    "sections": Config(motives=MotiveSettings(sections=False)),
    "cycles": Config(miner=MinerSettings(cycles=False)),
    "the network": Config(miner=MinerSettings(ornament=0)),
    "weak dimensions": Config(miner=MinerSettings(dimensions=("interval", "diatonic_interval"))),
    "diatonic steps": Config(miner=MinerSettings(dimensions=("interval", "contour", "rhythm"))),
}
FLOORS = Path(__file__).with_name("floors.toml")


def measure(data, task, title, human=None, without=None):
    if task in CONCERTS:
        return CONCERTS[task][0](data / "concerts" / title)
    pieces = read_set(next(data.glob(f"*/{title}.jsonl")))
    return TASKS[task][0](pieces, human, *([WITHOUT[without]] if without else []))


def shortfalls(figures, floors):
    return [
        f"{name} is {figures[name]:.3f}, under its floor of {floor}"
        for name, floor in floors.items()
        if not figures[name] >= floor
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds concerts/, motives/, phrases/, melody/")
    parser.add_argument("--task", choices=TASKS | CONCERTS, action="append")
    parser.add_argument("--human", type=int, metavar="SEED", help="play as a person might")
    parser.add_argument("--ablate", action="store_true", help="also without each mechanism")
    args = parser.parse_args()
    tasks = TASKS if args.human is not None else CONCERTS | TASKS
    runs = [
        (task, title, without)
        for task, (_, sets) in tasks.items()
        if task in (args.task or tasks)
        for title in sets
        for without in (None, *(WITHOUT if task == "motives" and args.ablate else ()))
    ]
    floors, faults = tomllib.loads(FLOORS.read_text()), []
    with ProcessPoolExecutor() as pool:
        jobs = [pool.submit(measure, args.data, *run[:2], args.human, run[2]) for run in runs]
        for (task, title, without), job in zip(runs, jobs, strict=True):
            figures, heading = (
                job.result(),
                f"  without {without}" if without else f"{task} {title}",
            )
            print(
                f"{heading:36}", *(f"{k} {value:.3f} " for k, value in figures.items()), flush=True
            )
            if args.human is None and not without:
                faults += [
                    f"{heading}: {each}" for each in shortfalls(figures, floors[task][title])
                ]
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
