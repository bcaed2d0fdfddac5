"""Trains the phrase models.

The models' features include their own earlier verdicts, so training goes in rounds: each plays the
melodies through the phrase stage with the last round's models, and learns from what they saw. A
melody is always played to models that were trained on the other fold. So the features hold the
mistakes that new music brings, and the scores printed are on held-out pieces.
"""

from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from motivic import events
from motivic.moment import Moment
from motivic.note import Note
from motivic.phrases import Phrases, PhraseSettings
from motivic.phrases.arrival import Arrival
from motivic.phrases.ending import MIN_REST_SECONDS, is_in_a_rest
from motivic.phrases.features import Features
from motivic.phrases.models import Judge, Models, judge
from motivic.trees import Model, Trees
from training import boosting
from training.corpus import NoteName, f1
from training.phrase_data import FOLDS, Melody, melodies

ROUNDS = 3
TREES = {"live": 260, "hindsight": 140, "ending": 160}
PARAMETERS = {"num_leaves": 20, "feature_fraction": 0.5, "min_data_in_leaf": 80, "lambda_l2": 20}
WEIGHTS = {"lieder rough": 0.5, "jazz legato": 0.5, "hymns": 1.5}
"""By the start of a melody's kind; others weigh 1."""

# Of the notes that were rightly given a low chance, one in a few stands for them all.
EASY_CHANCE = 0.03
EASY_STRIDE = 4

UNTRAINED = Models(
    live=lambda _, features: min(1.6 * features["segment"] ** 2, 0.9),
    hindsight=lambda arrival, _: arrival.chance,
    ending=lambda arrival, _: min(arrival.wait / arrival.pulse / 6, 0.9),
)


class Answer(NamedTuple):
    begins_phrase: bool
    weight: float
    fold: int


class Starts(NamedTuple):
    """The phrase starts that were found: at once, after revision, and by the ending before."""

    live: set[NoteName]
    revised: set[NoteName]
    ended: set[NoteName]


class Examples:
    """What one model was asked, with the right answers."""

    def __init__(self, name: str) -> None:
        self.name, self.rows = name, array("f")
        self.features: list[str] = []
        self.answers: list[Answer] = []

    def recording(self, model: Judge, melody: Melody) -> Judge:
        """A judge that answers as the model does, and keeps the questions."""
        weight = next((w for kind, w in WEIGHTS.items() if melody.kind.startswith(kind)), 1.0)
        onsets = [note.onset for note in melody.notes]
        ends = [note.sounds_until(note.onset) for note in melody.notes]

        def record(arrival: Arrival, features: Features) -> float:
            # A note that has not come yet takes the label of the one that does.
            note = melody.notes[number := bisect_left(onsets, arrival.onset)]
            chance, label = model(arrival, features), (note.onset, note.pitch) in melody.starts
            if self.name == "ending" and not is_in_a_rest(arrival):
                # Where a rest is to come, it is wrong to speak before it.
                label &= note.onset - ends[number - 1] < MIN_REST_SECONDS
            easy = chance < EASY_CHANCE and not label
            if not easy or arrival.index % EASY_STRIDE == len(melody.notes) % EASY_STRIDE:
                self.features = self.features or list(features)
                self.rows.extend(features.values())
                self.answers.append(
                    Answer(label, weight * (EASY_STRIDE if easy else 1), melody.fold)
                )
            return chance

        return record

    def fit(self, learn: boosting.Learner, without_fold: int | None = None) -> Model:
        labels, weights, folds = np.array(self.answers).T
        rows = np.frombuffer(self.rows, "f").reshape(len(labels), -1)
        use, parameters = folds != without_fold, PARAMETERS | {"num_iterations": TREES[self.name]}
        return learn(self.features, rows[use], labels[use], weights[use], **parameters)


def play(melody: Melody, models: Models) -> Starts:
    said: list[events.Event] = []
    stage = Phrases(PhraseSettings(), said.append, models=models)
    for index, note in enumerate(melody.notes):
        while stage.deadline < note.onset:
            _fire(stage, melody.notes[index - 1])
        stage.hear(Moment(note.onset, [note], voices=[note]))
    stage.close(melody.notes[-1].onset)

    onsets, found = [note.onset for note in melody.notes], Starts(set(), set(), set())
    for event in said:
        match event:
            case events.Boundary(level="phrase"):
                found.live.add((event.onset, event.pitch))
                found.revised.add((event.onset, event.pitch))
            case events.Revision():
                found.revised.difference_update(event.removed)
                found.revised.update(event.added)
            case events.Ending():
                after = melody.notes[bisect_left(onsets, event.t)]
                found.ended.add((after.onset, after.pitch))
    return found


def _fire(stage: Phrases, last: Note) -> None:
    """Run the stage's timer, without letting it see an end of the last note that is yet to come."""
    end = last.end
    if last.sounds_until(stage.deadline) > stage.deadline:
        last.end = None
    stage.fire(stage.deadline)
    last.end = end


def gather(training: Sequence[Melody], models_by_fold: Sequence[Models]) -> list[Examples]:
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


def train(data: Path, learn: boosting.Learner = boosting.learn) -> dict[str, Model]:
    """The models, by their files' names."""
    training = melodies(data / "phrases")
    print("The segment level alone:")
    examples = gather(training, [UNTRAINED] * FOLDS)
    for number in range(1, ROUNDS):
        print(f"Round {number}, held out:")
        held_out = [
            Models(*(judge(Trees(seen.fit(learn, without_fold=fold))) for seen in examples))
            for fold in range(FOLDS)
        ]
        examples = gather(training, held_out)
    return {seen.name: seen.fit(learn) for seen in examples}
