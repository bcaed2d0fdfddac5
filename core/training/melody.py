"""Trains the melody model.

The model's features depend on its own earlier choices. So a first model learns from playing that
follows the labels, with slips, and each later one from all that its forerunners met when left to
themselves (dataset aggregation).
"""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from motivic import Config
from motivic.events import ignore
from motivic.lines import Lines, LineSettings
from motivic.lines.context import FEATURES
from motivic.note import Note
from motivic.trees import Model, Trees
from training import boosting, corpus, pianist, textures
from training.corpus import Piece, Row
from training.textures import LabelledNote


class Weights(NamedTuple):
    """Of examples. A note of the tune that is missed also misleads the choices that follow it."""

    backing: float
    tune: float


ROUNDS = 4
MADE_UP_PIECES_PER_ROUND = 300
POP_WEIGHTS = Weights(backing=10.0, tune=18.0)
MADE_UP_WEIGHTS = Weights(backing=1.0, tune=3.0)
NO_INTRODUCTION_SHARE = 0.1
"""These songs begin with the tune, so that the model does not learn to wait for every tune."""
ADDED_LOG_ODDS = 0.15
"""Makes the finished model a little readier to take a note."""
RISING = {
    *("over_next_below", "over_rival_touch", "over_highest_held", "backing_step"),
    *("over_backing_register", "over_backing_touch", "pitch_age_in_backing"),
    *("neighbour_odds", "pitch_habit", "step_habit"),
}
FALLING = {"under_top"}
"""Features that may only raise, or only lower, a note's odds, so that other styles fare well."""
BOOSTING = {
    "num_iterations": 220,
    "num_leaves": 64,
    "learning_rate": 0.1,
    "min_data_in_leaf": 300,
    "feature_fraction": 0.3,
    "monotone_constraints": [(name in RISING) - (name in FALLING) for name in FEATURES],
}


def read_songs(data: Path) -> list[Piece]:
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


def pop_piece(song: Piece, rng: Random) -> list[LabelledNote]:
    """A song in another key and tempo, and with another balance between its parts."""
    tune, shift, pace = set(song["melody"]), rng.randint(-6, 6), rng.uniform(0.8, 1.25)
    touch, voicing = rng.uniform(0.7, 1.05), rng.gauss(0, 5)
    notes = []
    for index, (onset, length, pitch, velocity) in enumerate(song["notes"]):
        played = min(127, max(1, round(velocity * touch + voicing * (index in tune))))
        notes.append(
            LabelledNote(onset * pace, length * pace, pitch + shift, played, index in tune)
        )
    if rng.random() < NO_INTRODUCTION_SHARE:
        entry = min(note.onset for note in notes if note.in_tune)
        return [note for note in notes if note.onset >= entry]
    return notes


def made_up_piece(tunes: Sequence[Sequence[Row]], rng: Random) -> list[LabelledNote]:
    """Played by a pianist, by a sequencer, or unevenly but with nothing brought out."""
    manner, velocity = rng.random(), rng.randint(50, 120)
    if manner < 0.45:
        voicing = rng.uniform(2, 28)
        return pianist.play(textures.compose(tunes, voicing, rng), voicing, rng)
    voicing = rng.randint(5, 45) if manner < 0.55 else 0
    score = pianist.sequence(textures.compose(tunes, voicing, rng), velocity, voicing)
    if manner < 0.73:
        return score
    return [LabelledNote(*row) for row in corpus.perform(score, rng.random())]


def examples(
    notes: Sequence[LabelledNote], model: Trees | None, rng: Random
) -> tuple[NDArray[np.float32], list[bool]]:
    """The features and the label of each note that is rated while the piece is played."""
    tune = {corpus.name(note) for note in notes if note.in_tune}
    rows, labels = [], []

    def rate(note: Note, features: Sequence[float]) -> float:
        rows.append(features)
        labels.append((note.onset, note.pitch) in tune)
        return model.log_odds(features) if model else rng.gauss(3 if labels[-1] else -3, 2)

    config = Config(lines=LineSettings(max_lines=1))
    corpus.play([note[:4] for note in notes], [Lines(config.lines, ignore, rate)], config)
    return np.array(rows, dtype=np.float32).reshape(-1, len(FEATURES)), labels


def train(
    data: Path,
    learn: boosting.Learner = boosting.learn,
    made_up_pieces: int = MADE_UP_PIECES_PER_ROUND,
) -> dict[str, Model]:
    """The model, by its file's name."""
    rng = Random(0)
    songs = read_songs(data)
    sets = (corpus.read_set(data / f"phrases/{name}.jsonl") for name in ("lieder", "hymns-train"))
    tunes = [piece["notes"] for pieces in sets for piece in pieces]
    rows, labels, weights, trees = [], [], [], None
    for number in range(1, ROUNDS + 1):
        pieces = [(pop_piece(song, rng), POP_WEIGHTS) for song in songs]
        pieces += [(made_up_piece(tunes, rng), MADE_UP_WEIGHTS) for _ in range(made_up_pieces)]
        for notes, weight in pieces:
            new_rows, new_labels = examples(notes, trees, rng)
            rows.append(new_rows)
            labels += new_labels
            weights += [weight.tune if in_tune else weight.backing for in_tune in new_labels]
        print(f"Round {number} of {ROUNDS}: {len(labels)} examples", flush=True)
        model = learn(FEATURES, np.concatenate(rows), labels, weights, **BOOSTING)
        if trees is None:  # Guided playing would teach later models to trust their choices too far.
            rows, labels, weights = [], [], []
        trees = Trees(model)
    return {"melody": msgspec.structs.replace(model, bias=model.bias + ADDED_LOG_ODDS)}
