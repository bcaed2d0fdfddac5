import random

from motivic import Config
from motivic.phrases import PhraseSettings
from tests.benchmarks.corpus import analyse

TONIC, SUBDOMINANT, DOMINANT = (48, 52, 55), (48, 53, 57), (43, 47, 50)
BAR, BARS = 1.6, 4


def period(count=8):
    """Phrases of four bars. The tune breathes in every bar, but only a cadence stops both hands."""
    rng, notes = random.Random(0), []
    for bar in range(BARS * count):
        low, middle, high = chord = (TONIC, SUBDOMINANT, TONIC, DOMINANT)[bar % BARS]
        closing = bar % BARS == BARS - 1
        figure = [low, high, middle, high] * 2
        for k, pitch in enumerate(figure[:5] if closing else figure):
            notes.append([BAR * (bar + k / 8), BAR / 8, pitch, 55])
        for k in range(5):
            notes.append([BAR * (bar + k / 8), BAR / 9, rng.choice(chord) + 24, 85])
    return notes


def starts(sensitivity=0.5):
    said = analyse(period(), Config(phrases=PhraseSettings(sensitivity=sensitivity)))
    marks = [e for e in said if e.type == "boundary" and e.level == "phrase"]
    return [round(mark.onset / BAR, 2) for mark in marks], said


def test_phrases_follow_the_cadences_and_not_the_tunes_breaths():
    bars, said = starts()
    assert set(range(0, 32, BARS)) <= set(bars)
    assert len(bars) < 20, "the tune breathes 32 times"
    assert [round(onset / BAR, 2) for onset, _ in said[-1].boundaries] == bars


def test_each_ends_before_the_next():
    bars, said = starts()
    following = {int(e.t / BAR) + 1 for e in said if e.type == "ending"} - {32}
    assert set(range(BARS, 32, BARS)) <= following <= set(bars)


def test_progress_runs_over_the_whole_phrase():
    _, said = starts(0.3)
    after_a_bar = [e.progress for e in said if e.type == "levels" and 25 < e.t / BAR < 25.3]
    assert after_a_bar and max(after_a_bar) < 0.7


def test_the_sensitivity_still_gives_more_or_fewer():
    assert len(starts(0)[0]) < len(starts()[0]) < len(starts(1)[0])
