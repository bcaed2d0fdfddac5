"""Wilder's sections 5.4 and 5.5, and how motives grow and nest, on worked examples."""

import random
from itertools import pairwise

import pytest

from motivic import Analyzer, events
from motivic.motives.candidate import trim
from tests.benchmarks import music
from tests.benchmarks.corpus import analyse
from tests.core.motives.playing import MOTIVE, OTHER, among, cues, moved, pitches, play


def test_a_candidate_gives_up_a_weak_note_for_a_boundary_but_not_a_telling_one():
    boundaries = [0, 0.9, 0, 0, 0, 0, 0.9, 0]
    assert trim(boundaries, [0, 2, 4, 4, 4, 4, 2], range(3), range(5, 8)) == (1, 6)
    assert trim(boundaries, [0, 7, 4, 4, 4, 4, 7], range(3), range(5, 8)) == (0, 7)


def test_a_cell_is_dominant_only_once_it_has_come_often():
    cell = [(70, 0.2), (70, 0.2), (70, 0.2), (66, 1.2)]
    assert not cues(analyse(among(cell, moved(cell, 2))))
    said = cues(analyse(among(*[moved(cell, i % 3) for i in range(8)])), "discovered")
    assert [pitch - said[0].notes[0][1] for pitch in pitches(said[0].notes)] == [0, 0, 0, -4]
    assert said[0].count > 2


def test_the_scan_brings_in_an_earlier_variant():
    wrong = [*MOTIVE[:7], (73, 1.2)]
    best = analyse(among(moved(wrong, 1, 1.2), MOTIVE, MOTIVE))[-1].motives[0]
    assert len(best.occurrences) == 3


def test_a_motive_never_drifts():
    """Each differs from the last by a note, until nothing is left of the first."""
    versions = [OTHER[:changed] + MOTIVE[changed:] for changed in range(8)]
    analyzer = Analyzer()
    said = cues(play(analyzer, among(MOTIVE, *versions)), "discovered", "completed")
    assert all(pitches(cue.notes)[-5:] == [74, 69, 71, 79, 72] for cue in said if cue.id == 1)
    assert pitches(analyzer.catalog().motives[0].notes) == [pitch for pitch, _ in MOTIVE]


def test_a_motive_grows_to_its_true_extent():
    """The pause has the first half announced before the second is heard."""
    whole = [*MOTIVE[:-1], (72, 3.0), *OTHER]
    analyzer = Analyzer()
    said = play(analyzer, among(whole, whole, whole))
    (grown,) = analyzer.catalog().motives
    assert (pitches(grown.notes), grown.count) == ([pitch for pitch, _ in whole], 3)
    assert [(e.id, e.into) for e in said if type(e) is events.Forgotten] == [(1, grown.id)]


def test_a_cell_inside_a_theme_names_it_as_parent():
    rng = random.Random(1)
    theme = [*music.wander(rng, 6), *MOTIVE[:-1], (72, 0.4), (60, 0.3), (66, 1.5)]
    said = cues(analyse(among(MOTIVE, MOTIVE, theme, theme, theme, MOTIVE)), "completed")
    theme_id = max(said, key=lambda cue: len(cue.notes)).id
    assert [cue.parent for cue in said if cue.id == 1][-2:] == [theme_id, None]


def test_a_theme_is_cut_from_a_long_repeat():
    rng = random.Random(2)
    theme = [*music.wander(rng, 15), (72, 2.0)]
    passage = theme + music.wander(rng, 60)
    said = analyse(among(passage, passage))
    told = cues(said, "discovered")
    assert pitches(told[0].notes) == [pitch for pitch, _ in theme]
    assert not any(a.notes[0] < b.notes[0] <= a.notes[-3] for a, b in pairwise(told))
    assert max(len(motive.occurrences[0]) for motive in said[-1].motives) > 70


def test_a_subject_is_whole_though_its_answer_enters_before_it_ends():
    subject = [(72, 1.2), (67, 1.6), *moved(OTHER[:-1], 0, 0.8), (64, 0.3), (71, 0.3), (72, 1.0)]
    notes = music.row(subject) + music.row(moved(subject, -19), start=3.1)
    (motive,) = analyse(notes)[-1].motives
    first, answer = motive.occurrences
    assert (first[0], first[-1][1], answer[0]) == ((0, 72), 72, (3.1, 53))


def test_a_tune_ranks_above_its_accompaniment():
    tune = among(MOTIVE, MOTIVE)
    figure = [(43, 0.3), (50, 0.15), (47, 0.15), (52, 0.3), (45, 0.3), (38, 0.6)]
    bass = music.row([s for i in range(9) for s in moved(figure, i * 5 % 7)], velocity=45)
    best = analyse(tune + bass)[-1].motives[0]
    assert pitches(best.occurrences[0]) == [pitch for pitch, _ in MOTIVE]


@pytest.mark.parametrize("seed", range(3))
def test_banging_gives_no_motive(seed):
    rng, t, notes = random.Random(seed), 0.0, []
    for _ in range(400):
        t, low = t + rng.uniform(0.1, 0.6), rng.randint(36, 84)
        notes += [[t + rng.uniform(0, 0.03), 0.15, low + k, 110] for k in rng.sample(range(9), 4)]
    assert not cues(analyse(notes))
