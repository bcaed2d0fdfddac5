"""Trains the melody model or the three phrase models. See docs/training.md."""

import argparse
from importlib.util import find_spec
from pathlib import Path

from training import boosting, melody, phrases

TRAINERS = {"melody": melody.train, "phrases": phrases.train}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("models", choices=TRAINERS)
    parser.add_argument("data", type=Path, help="the folder that holds the labelled sets")
    parser.add_argument("out", type=Path, help="the folder to write the models to")
    args = parser.parse_args()
    if not find_spec("lightgbm"):
        parser.exit(1, "Training needs LightGBM: pip install -e '.[train]'\n")
    try:
        args.out.mkdir(parents=True, exist_ok=True)
        for name, model in TRAINERS[args.models](args.data).items():
            boosting.save(model, args.out / f"{name}.json")
    except OSError as error:
        parser.exit(1, f"{error}\n")


if __name__ == "__main__":
    main()
