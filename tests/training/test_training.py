"""Both trainers from a data folder to model files, with one split in place of LightGBM."""

import json
import random
import subprocess
import sys

import numpy as np
import pytest

from motivic import trees
from motivic.lines.melody import MODEL
from motivic.phrases.models import FOLDER
from tests.core.phrases.playing import TWINKLE, notes_of
from tests.project.tools import ROOT
from training import boosting, melody, phrases
from training.phrase_data import FOLDS, fold

TUNE = [[note.onset, note.end - note.onset, note.pitch + 12, 90] for note in notes_of(TWINKLE)]
GRID = np.linspace(0.1, 0.9, 9)


def best_split(features, rows, labels, weights, **_):
    """One tree with one question, given to `export` as LightGBM would give it."""
    labels, weights = np.asarray(labels, bool), np.asarray(weights)
    assert rows.shape == (len(labels), len(features)) and np.isfinite(rows).all()
    splits = [(i, float(t)) for i, column in enumerate(rows.T) for t in np.quantile(column, GRID)]
    i, threshold = max(splits, key=lambda s: weights @ ((rows[:, s[0]] > s[1]) == labels))
    tree = {"split_feature": i, "threshold": threshold}
    tree |= {"left_child": {"leaf_value": -2.0}, "right_child": {"leaf_value": 2.0}}
    return boosting.export({"tree_info": [{"tree_structure": tree}]}, features)


@pytest.fixture
def data(tmp_path):
    """Only the sets that are for training, so that reading another fails."""
    songs = [{"id": id, "notes": TUNE, "phrase_starts": [*range(0, 42, 7)]} for id in "ad"]
    assert {fold(song) for song in songs} == set(range(FOLDS))
    backing = [[0.1 + i / 5, 0.15, (48, 55, 52, 55)[i % 4], 50] for i in range(90)]
    sets = {f"phrases/{name}": songs for name in ("hymns-train", "lieder", "jazz-train")}
    sets["melody/pop-train"] = [{"id": "001", "notes": TUNE + backing, "melody": [*range(42)]}]
    sets["concerts/pop-train/labels"] = []
    for name, pieces in sets.items():
        path = tmp_path / f"{name}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(json.dumps(piece) + "\n" for piece in pieces))
    return tmp_path


def saved(model, path):
    boosting.save(model, path)
    return trees.load(path)


def test_the_melody_model_learns_the_tune_and_is_the_same_each_time(data):
    first, second = (melody.train(data, best_split, made_up_pieces=1) for _ in range(2))
    assert first == second
    model = saved(first[MODEL.stem], data / MODEL.name)
    assert model.features == trees.load(MODEL).features
    rng = random.Random(1)
    rows, labels = melody.examples(melody.pop_piece(*melody.read_songs(data), rng), model, rng)
    assert np.mean([model.log_odds(row) >= 0 for row in rows] == np.array(labels)) > 0.9


def test_the_phrase_models_can_take_the_place_of_the_shipped_ones(data, capsys):
    models = phrases.train(data, best_split)
    assert set(models) == {path.stem for path in FOLDER.glob("*.json")}
    for name, model in models.items():
        shipped = trees.load(FOLDER / f"{name}.json")
        assert saved(model, data / f"{name}.json").features == shipped.features
    *_, last = (line for line in capsys.readouterr().out.splitlines() if "hymns paced" in line)
    assert float(last.split()[3]) > 0.9, "each held-out phrase follows a long note"


def test_an_exported_tree_keeps_its_values():
    model = trees.Trees(best_split(["x"], np.arange(10.0)[:, None], np.arange(10) > 4, np.ones(10)))
    assert [model.log_odds([x]) for x in (4, 5)] == pytest.approx([-2, 2])


def test_the_command_says_in_one_line_what_is_missing(tmp_path):
    command = [sys.executable, "-m", "training", "phrases", "nowhere", "out"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1 and done.stderr.count("\n") == 1
    assert "hymns-train.jsonl" in done.stderr or "LightGBM" in done.stderr


def test_the_lists_of_pieces_are_as_long_as_the_manual_says():
    manual = (ROOT / "docs/training.md").read_text()
    for name in ("hymns", "lieder", "jazz", "pop"):
        pieces = (ROOT / f"core/training/pieces/{name}.txt").read_text().splitlines()
        assert f"[{len(set(pieces)):,} " in next(r for r in manual.split("|") if f"{name}.txt" in r)
