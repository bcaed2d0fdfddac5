"""The aligner alone: a history, the index of openings, and an alignment from each run it finds."""

import random
from itertools import groupby

import pytest

from motivic.align import Alignment, History, Model, Openings, take_run
from motivic.align.openings import Coverage
from motivic.note import Note
from tests.benchmarks import music
from tests.core.motives.playing import MOTIVE, moved

EVERYWHERE = Coverage(starts=range(8), information=0)


def timed(steps, start=0.0):
    return [(round(onset, 3), pitch) for onset, _, pitch, *_ in music.row(steps, start=start)]


def strokes(history, notes):
    for onset, chord in groupby(sorted(notes), key=lambda note: note[0]):
        yield history.add([Note(onset, pitch, 80, 1, key_up=onset + 0.2) for _, pitch in chord])


def best_match(notes, steps=MOTIVE):
    model, history, openings, found = Model(timed(steps)), History(), Openings(), []
    openings.add("it", model, EVERYWHERE)
    for stroke in strokes(history, notes):
        found += [run for heard in stroke for run in openings.ending_on(heard)]
    matches = []
    for _, place, run in found:
        alignment = Alignment(
            model, take_run(model, place, run, variants=True), variants=True, whole=True
        )
        alignment.follow(history)
        alignment.look_back(history)
        matches.append(alignment.match())
    return max(matches, key=lambda match: match.evidence)


def notes_of(match):
    return [(heard.onset, heard.pitch) for heard in match.notes]


@pytest.mark.parametrize(
    ("played", "similarity"),
    [
        (moved(MOTIVE, 5, 2), 1),
        ([*MOTIVE[:4], (69, 0.45), (67, 0.15), *MOTIVE[5:]], 1),
        ([*MOTIVE[:4], (69, 0.8), *MOTIVE[6:]], 7 / 8),
        ([*MOTIVE[:4], (71, 0.6), *MOTIVE[5:]], 7 / 8),
        ([*MOTIVE[:4], (57, 0.6), *MOTIVE[5:]], 7.5 / 8),
        ([(50, 0.6), *MOTIVE[1:]], 7 / 8),
    ],
    ids=["higher and slower", "added", "missing", "wrong", "an octave off", "wrong first note"],
)
def test_what_each_change_costs(played, similarity):
    assert best_match(timed(played)).similarity(len(MOTIVE)) == pytest.approx(similarity)


@pytest.mark.parametrize("seed", range(10))
def test_a_tune_is_found_between_other_voices(seed):
    rng, tune = random.Random(seed), timed(MOTIVE, start=2)
    above = timed(moved(music.wander(rng, 20), 26))
    below = timed(moved(music.wander(rng, 20), -26))
    assert notes_of(best_match(tune + above + below)) == tune


def test_a_scale_is_weaker_evidence_than_a_tune():
    scale = [(pitch, 0.3) for pitch in (60, 62, 64, 65, 67, 69, 71, 72)]
    assert 2 * best_match(timed(scale), scale).evidence < best_match(timed(MOTIVE)).evidence


def test_a_pitch_that_keeps_coming_anyway_is_weaker_evidence():
    tune = timed(MOTIVE, start=4)
    pedal = [(0.1 * step, pitch) for step in range(38) for pitch in (69, 71, 79)]
    assert best_match(pedal + tune).evidence < best_match(tune).evidence - 3


def test_the_index_finds_each_of_many_models_until_it_is_removed():
    tunes = [music.wander(random.Random(seed), 10) for seed in range(200)]
    openings, owners = Openings(), [object() for _ in tunes]
    for owner, tune in zip(owners, tunes, strict=True):
        openings.add(owner, Model(timed(tune)), Coverage(starts=range(2), information=10))
    for owner in owners[::2]:
        openings.remove(owner)
    for number, tune in enumerate(tunes):
        played = [heard for (heard,) in strokes(History(), timed(moved(tune, 3, 1.1)))]
        found = {owner for heard in played for owner, *_ in openings.ending_on(heard)}
        assert (owners[number] in found) == bool(number % 2)
        assert len(found) < 10
