"""Trains the phrase models, and writes them into the package.

    python -m tests.training.phrases DATA

DATA/phrases holds hymns-train.jsonl, lieder.jsonl and jazz-train.jsonl; nothing else is read.

The models' features include their own earlier verdicts, so training goes in rounds: each plays the
melodies through the phrase stage with the last round's models, and learns from what they saw. A
melody is always played to models that were trained on the other fold. So the features hold the
mistakes that new music brings, and the scores printed are on held-out pieces.
"""

import argparse
from array import array
from bisect import bisect_left
from collections import defaultdict
from pathlib import Path

import numpy as np

from motivic.moment import Moment
from motivic.phrases import Phrases, PhraseSettings
from motivic.phrases.ending import LEAST_REST, is_in_a_rest
from motivic.phrases.models import FOLDER, Models, judge
from motivic.trees import Trees
from tests.benchmarks.phrases import f1
from tests.training import boosting
from tests.training.phrase_data import FOLDS, melodies

ROUNDS = 3
TREES = {"live": 260, "hindsight": 140, "ending": 160}
PARAMETERS = {"num_leaves": 20, "feature_fraction": 0.5, "min_data_in_leaf": 80, "lambda_l2": 20}
WEIGHTS = {"lieder rough": 0.5, "jazz legato": 0.5, "hymns": 1.5}
"""By the start of a melody's kind; others weigh 1."""
EASY, EASY_STRIDE = 0.03, 4
"""Of the notes rightly given less than this chance, one in so many stands for them all."""

UNTRAINED = Models(
    live=lambda step, features: min(1.6 * features["segment"] ** 2, 0.9),
    hindsight=lambda step, features: step.chance,
    ending=lambda step, features: min(step.wait / step.pulse / 6, 0.9),
)


class Examples:
    """What one model was asked, with the right answers."""

    def __init__(self, name):
        self.name, self.columns, self.rows, self.notes = name, [], array("f"), []

    def recording(self, model, melody):
        weight = next((w for kind, w in WEIGHTS.items() if melody.kind.startswith(kind)), 1.0)

        onsets, ends = zip(*[(note.onset, note.end) for note in melody.notes], strict=True)

        def record(step, features):
            """A step to a note that has not come yet takes the label of the one that does."""
            note = melody.notes[number := bisect_left(onsets, step.onset)]
            chance, label = model(step, features), (note.onset, note.pitch) in melody.starts
            if self.name == "ending" and not is_in_a_rest(step):
                # Where a rest is to come, it is wrong to speak before it.
                label &= note.onset - ends[number - 1] < LEAST_REST
            easy = chance < EASY and not label
            if not easy or step.index % EASY_STRIDE == len(melody.notes) % EASY_STRIDE:
                self.columns = self.columns or list(features)
                self.rows.extend(features.values())
                self.notes.append((label, weight * (EASY_STRIDE if easy else 1), melody.fold))
            return chance

        return record

    def fit(self, without_fold=None):
        labels, weights, folds = np.array(self.notes).T
        rows = np.frombuffer(self.rows, "f").reshape(len(labels), -1)
        use = folds != without_fold
        booster = boosting.fit(
            rows[use], labels[use], weights=weights[use], rounds=TREES[self.name], **PARAMETERS
        )
        return boosting.export(booster, self.columns)


def play(melody, models):
    """The phrase starts that these models find: live, as revised, and by the ending before."""
    said = []
    stage = Phrases(PhraseSettings(), said.append, models=models)
    for before, note in zip([None, *melody.notes], melody.notes, strict=False):
        while stage.deadline < note.onset:
            end = before.end
            before.end = end if end <= stage.deadline else None
            stage.fire(stage.deadline)
            before.end = end
        stage.hear(Moment(note.onset, [note], voices=[note]))
    stage.close(melody.notes[-1].onset)
    live = {(e.onset, e.pitch) for e in said if e.type == "boundary" and e.level == "phrase"}
    revised = set(live)
    for revision in (event for event in said if event.type == "revision"):
        revised = revised - set(revision.removed) | set(revision.added)
    onsets = [note.onset for note in melody.notes]
    after = [melody.notes[bisect_left(onsets, e.t)] for e in said if e.type == "ending"]
    return live, revised, {(note.onset, note.pitch) for note in after}


def rehearse(training, models_by_fold):
    """Play every melody, print the scores, and return each model's examples."""
    examples = [Examples(name) for name in Models._fields]
    results = defaultdict(list)
    for melody in training:
        pairs = zip(examples, models_by_fold[melody.fold], strict=True)
        found = play(melody, Models(*(seen.recording(model, melody) for seen, model in pairs)))
        first = {(melody.notes[0].onset, melody.notes[0].pitch)}
        results[melody.kind].append([(starts - first, melody.starts - first) for starts in found])
    for kind, rows in results.items():
        live, revised, ended = map(f1, zip(*rows, strict=True))
        print(f"  {kind:24} live {live:.3f}  revised {revised:.3f}  ended {ended:.3f}", flush=True)
    return examples


def train(training):
    """The models by name."""
    print("The segment level alone:")
    examples = rehearse(training, [UNTRAINED] * FOLDS)
    for number in range(1, ROUNDS):
        print(f"Round {number}, held out:")
        held_out = [
            Models(*(judge(Trees(seen.fit(without_fold=fold))) for seen in examples))
            for fold in range(FOLDS)
        ]
        examples = rehearse(training, held_out)
    return {seen.name: seen.fit() for seen in examples}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the data folder")
    for name, model in train(melodies(parser.parse_args().data / "phrases")).items():
        boosting.save(model, FOLDER / f"{name}.json")


if __name__ == "__main__":
    main()
