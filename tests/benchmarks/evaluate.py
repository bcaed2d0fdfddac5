"""Accuracy on a folder of labelled music, with the default settings unless told otherwise."""

import argparse
from pathlib import Path

from motivic import Config
from motivic.miner import MinerSettings
from motivic.motives import MotiveSettings
from tests.benchmarks import beats, form, harmony, melody, motives, phrases, themes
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


def show(title, figures):
    print(f"{title:44}", *(f"{key} {value:.3f} " for key, value in figures.items()), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds concerts/, motives/, phrases/, melody/")
    parser.add_argument("--task", choices=TASKS | CONCERTS, action="append")
    parser.add_argument("--human", type=int, metavar="SEED", help="play as a person might")
    parser.add_argument("--ablate", action="store_true", help="also without each mechanism")
    args = parser.parse_args()
    tasks = args.task or TASKS | CONCERTS
    for task in [task for task in tasks if task in CONCERTS and args.human is None]:
        score, sets = CONCERTS[task]
        for title in sets:
            show(f"{task} {title}", score(args.data / "concerts" / title))
    for task in [task for task in tasks if task in TASKS]:
        score, sets = TASKS[task]
        for title in sets:
            pieces = read_set(next(args.data.glob(f"*/{title}.jsonl")))
            show(f"{task} {title}", score(pieces, args.human))
            if task == "motives" and args.ablate:
                for mechanism, config in WITHOUT.items():
                    show(f"  without {mechanism}", score(pieces, args.human, config))


if __name__ == "__main__":
    main()
