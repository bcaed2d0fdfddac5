"""Trains the melody model: `python -m tests.training.melody DATA`.

The model's features depend on its own earlier choices. So the first round follows the labels, with
slips, and each later round adds what the model so far meets when left to itself (DAgger).
"""

import argparse
import random
from collections import Counter
from pathlib import Path

import numpy as np

from motivic.lines import Lines, LineSettings, melody
from motivic.notes import Keyboard, NoteSettings
from motivic.trees import Trees
from tests.benchmarks import corpus
from tests.training import boosting, textures

ROUNDS = 4
MADE_UP_PIECES = 220
"""In each round."""
POP_WEIGHT = 0.5
"""Pop arrangements put fills above the tune, which in other music would be the tune."""
TUNE_WEIGHT = 1.3
"""A note missing from the tune breaks a motive, which is worse than a stray one in a rest."""
LONGEST_INTERLUDE = 6.0


def pop_piece(piece, rng):
    """A song without its long interludes, whose own tunes are not labelled."""
    tune = set(piece["melody"])
    played = corpus.perform(piece["notes"], rng.random()) if rng.random() < 0.4 else piece["notes"]
    notes, last_tune_note = [], -np.inf
    for index in sorted(range(len(played)), key=played.__getitem__):
        if index in tune:
            last_tune_note = played[index][0]
        if played[index][0] - last_tune_note < LONGEST_INTERLUDE:
            notes.append([*played[index][:4], index in tune])
    return notes


def made_up_piece(tunes, rng):
    """Played by a pianist, by a sequencer, or unevenly but with nothing brought out."""
    score, manner = textures.compose(tunes, rng), rng.random()
    if manner < 0.55:
        return textures.play(score, rng)
    return score if manner < 0.78 else corpus.perform(score, rng.random())


def examples(notes, model, rng):
    """The row and the label of each note that is rated while the piece is played."""
    tune = {corpus.name(note) for note in notes if note[4]}
    rows, labels = [], []

    class Pupil(melody.Melody):
        def rate(self, note, row):
            rows.append(row)
            labels.append((note.onset, note.pitch) in tune)
            return model.log_odds(row) if model else rng.gauss(3 if labels[-1] else -3, 2)

    lines = Lines(LineSettings(max_lines=1), ignore, ignore, Counter(), Pupil)
    keyboard = Keyboard(NoteSettings(), lines.strike, lines.release, Counter())
    for t, message in corpus.messages([note[:4] for note in notes]):
        while (stage := lines if lines.deadline <= keyboard.deadline else keyboard).deadline <= t:
            stage.fire(stage.deadline)
        keyboard.feed(message, t)
    return np.array(rows, dtype=np.float32).reshape(-1, len(melody.FEATURES)), labels


def ignore(*_):
    pass


def train(data):
    rng = random.Random(0)
    songs = corpus.read_set(data / "melody/pop-train.jsonl")
    sets = (corpus.read_set(data / f"phrases/{name}.jsonl") for name in ("lieder", "hymns-train"))
    tunes = [piece["notes"] for pieces in sets for piece in pieces]
    rows, labels, weights, trees = [], [], [], None
    for _ in range(ROUNDS):
        pieces = [(pop_piece(song, rng), POP_WEIGHT) for song in songs]
        pieces += [(made_up_piece(tunes, rng), 1) for _ in range(MADE_UP_PIECES)]
        for notes, weight in pieces:
            new_rows, new_labels = examples(notes, trees, rng)
            rows.append(new_rows)
            labels += new_labels
            weights += [weight * (TUNE_WEIGHT if label else 1) for label in new_labels]
        booster = boosting.fit(
            np.concatenate(rows),
            labels,
            weights=weights,
            rounds=60,
            num_leaves=32,
            learning_rate=0.2,
        )
        model = boosting.export(booster, melody.FEATURES)
        trees = Trees(model)
    return model


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds melody/ and phrases/")
    boosting.save(train(parser.parse_args().data), melody.MODEL)
