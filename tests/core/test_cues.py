"""The cue policy, through the analyzer."""

import random
from collections import Counter

import pytest

from motivic import Analyzer, Collector, Config, events
from motivic.motives import MotiveSettings
from tests.benchmarks import music
from tests.benchmarks.corpus import analyse, perform
from tests.core.motives.playing import MOTIVE, OTHER, THEME, among, cues, moved, play

PIECE = perform(music.first(2500, music.solo(2)), 2)


def heard(notes, **settings):
    analyzer = Analyzer(Config(motives=MotiveSettings(**settings)), collector=Collector())
    analyzer.teach("call", THEME)
    return play(analyzer, notes) + analyzer.finish(), analyzer


@pytest.mark.parametrize("settings", [{"cue_rate": 0.05}, {"named_only": True}], ids=str)
def test_the_policy_never_changes_what_is_learnt(settings):
    (few, strict), (many, free) = heard(PIECE, **settings), heard(PIECE, cue_rate=1000)
    assert 2 * len(cues(few)) < len(cues(many))
    assert strict.catalog() == free.catalog()
    assert few[-1].motives == many[-1].motives


def test_counts_agree_and_what_was_held_back_is_told_later():
    said, analyzer = heard(PIECE, cue_rate=0.1)
    told, counts = Counter(), {motive.id: motive.count for motive in analyzer.catalog().motives}
    for cue in cues(said, "discovered", "completed"):
        told[cue.id] += 1 + len(cue.earlier)
        assert told[cue.id] == cue.count
    assert any(cue.earlier for cue in cues(said, "completed"))
    assert all(m.count == len(m.occurrences) == counts[m.id] for m in said[-1].motives)


@pytest.mark.parametrize("settings", [{"cue_rate": 0.001}, {"named_only": True}], ids=str)
def test_a_named_motive_is_never_held_back(settings):
    said, _ = heard(among(*[MOTIVE, OTHER] * 10), **settings)
    phases = Counter(cue.phase for cue in cues(said) if cue.name)
    assert phases == {"begun": 10, "completed": 10}
    assert sum(not cue.name for cue in cues(said)) <= ("cue_rate" in settings)


def test_a_busy_player_does_not_starve_a_quiet_one():
    def quiet_cues(notes):
        said = analyse(notes, Config(motives=MotiveSettings(cue_rate=0.8)))
        return Counter(cue.channel for cue in cues(said, "begun", "completed"))

    quiet, rng = among(*[MOTIVE] * 12), random.Random(0)
    riffs = [s for _ in range(120) for s in moved(OTHER, rng.randint(-6, 6), 0.4)]
    alone, together = quiet_cues(quiet), quiet_cues(quiet + music.row(riffs, channel=1))
    assert together[1] >= 0.85 * alone[1] >= 17
    assert 20 < together[2] < 120


@pytest.mark.parametrize("seed", range(3))
def test_no_cue_comes_late_however_slow_the_music(seed):
    slow = [[5 * t, 5 * length, *rest] for t, length, *rest in music.first(800, music.solo(seed))]
    said = cues(analyse(slow), "discovered", "completed")
    assert len(said) > 10
    assert max(cue.t - cue.notes[-1][0] for cue in said) <= events.LATEST_CUE


def test_new_motives_are_few_however_much_repeats():
    rng = random.Random(0)
    echoes = [s for _ in range(150) for s in [*music.wander(rng, 8), (72, 1.0)] * 2]
    said = analyse(music.row(echoes))
    assert 1 < 60 * len(cues(said, "discovered")) / said[-1].t < 5
