"""Trains the melody model: `python -m tests.training.melody DATA`.

The model's features depend on its own earlier choices. So a first model learns from playing that
follows the labels, with slips, and each later one from all that its forerunners met when left to
themselves (dataset aggregation).
"""

import argparse
import random
from collections import Counter
from pathlib import Path

import msgspec
import numpy as np

from motivic import Config
from motivic.events import ignore
from motivic.lines import Lines, LineSettings, melody
from motivic.lines.context import FEATURES
from motivic.pipeline import Pipeline
from motivic.trees import Trees
from tests.benchmarks import corpus
from tests.training import boosting, textures

ROUNDS = 4
MADE_UP_PIECES = 300
"""In each round, beside each song."""
POP_WEIGHTS, MADE_UP_WEIGHTS = (10.0, 18.0), (1.0, 3.0)
"""Of other notes and of the tune's. A missed note also misleads the choices that follow it."""
NO_INTRODUCTION = 0.1
"""The share of songs that begin with the tune, lest the model learn to wait for every tune."""
LENIENCE = 0.15
"""Log-odds added to the finished model."""
RISING = {
    *("over_next_below", "over_rival_touch", "over_highest_held", "backing_step"),
    *("over_backing_register", "over_backing_touch", "pitch_age_in_backing"),
    *("neighbour_odds", "pitch_habit", "step_habit"),
}
FALLING = {"under_top"}
"""Features that may only raise, or only lower, a note's odds, so that other styles fare well."""
BOOSTING = {
    "rounds": 220,
    "num_leaves": 64,
    "learning_rate": 0.1,
    "min_data_in_leaf": 300,
    "feature_fraction": 0.3,
    "monotone_constraints": [(name in RISING) - (name in FALLING) for name in FEATURES],
}


def read_songs(data):
    """The songs of both training sets, each once, by its number in POP909."""
    folder = data / "concerts/pop-train"
    songs = {song["id"][-3:]: song for song in corpus.read_set(data / "melody/pop-train.jsonl")}
    for song in corpus.read_set(folder / "labels.jsonl"):
        notes = [note[:4] for note in corpus.read_notes(folder / f"{song['id']}.mid")]
        tune = {
            (round(onset * 1000) + slip, p) for onset, p in song["melody"] for slip in (-1, 0, 1)
        }
        melody = [i for i, note in enumerate(notes) if (round(note[0] * 1000), note[2]) in tune]
        songs.setdefault(song["id"][-3:], {"notes": notes, "melody": melody})
    return list(songs.values())


def pop_piece(song, rng):
    """A song in another key and tempo, and with another balance between its parts."""
    tune, shift, pace = set(song["melody"]), rng.randint(-6, 6), rng.uniform(0.8, 1.25)
    touch, voicing = rng.uniform(0.7, 1.05), rng.gauss(0, 5)
    notes = []
    for index, (onset, length, pitch, velocity) in enumerate(song["notes"]):
        played = min(127, max(1, round(velocity * touch + voicing * (index in tune))))
        notes.append([onset * pace, length * pace, pitch + shift, played, index in tune])
    if rng.random() < NO_INTRODUCTION:
        entry = min(note[0] for note in notes if note[4])
        return [note for note in notes if note[0] >= entry]
    return notes


def made_up_piece(tunes, rng):
    """Played by a pianist, by a sequencer, or unevenly but with nothing brought out."""
    manner, velocity = rng.random(), rng.randint(50, 120)
    if manner < 0.45:
        voicing = rng.uniform(2, 28)
        return textures.play(textures.compose(tunes, voicing, rng), voicing, rng)
    voicing = rng.randint(5, 45) if manner < 0.55 else 0
    score = textures.sequence(textures.compose(tunes, voicing, rng), velocity, voicing)
    return score if manner < 0.73 else corpus.perform(score, rng.random())


def examples(notes, model, rng):
    """The row and the label of each note that is rated while the piece is played."""
    tune = {corpus.name(note) for note in notes if note[4]}
    rows, labels = [], []

    class Pupil(melody.Melody):
        def rate(self, note, row):
            rows.append(row)
            labels.append((note.onset, note.pitch) in tune)
            return model.log_odds(row) if model else rng.gauss(3 if labels[-1] else -3, 2)

    config = Config(lines=LineSettings(max_lines=1))
    pipeline = Pipeline(config, [Lines(config.lines, ignore, Pupil)], ignore, Counter())
    for t, message in corpus.messages([note[:4] for note in notes]):
        pipeline.feed(message, t)
    return np.array(rows, dtype=np.float32).reshape(-1, len(FEATURES)), labels


def train(data):
    rng = random.Random(0)
    songs = read_songs(data)
    sets = (corpus.read_set(data / f"phrases/{name}.jsonl") for name in ("lieder", "hymns-train"))
    tunes = [piece["notes"] for pieces in sets for piece in pieces]
    rows, labels, weights, trees = [], [], [], None
    for _ in range(ROUNDS):
        pieces = [(pop_piece(song, rng), POP_WEIGHTS) for song in songs]
        pieces += [(made_up_piece(tunes, rng), MADE_UP_WEIGHTS) for _ in range(MADE_UP_PIECES)]
        for notes, weight in pieces:
            new_rows, new_labels = examples(notes, trees, rng)
            rows.append(new_rows)
            labels += new_labels
            weights += [weight[label] for label in new_labels]
        booster = boosting.fit(np.concatenate(rows), labels, weights=weights, **BOOSTING)
        if trees is None:  # Guided playing would teach later models to trust their choices too far.
            rows, labels, weights = [], [], []
        model = boosting.export(booster, FEATURES)
        trees = Trees(model)
    return msgspec.structs.replace(model, bias=model.bias + LENIENCE)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the sets")
    boosting.save(train(parser.parse_args().data), melody.MODEL)
