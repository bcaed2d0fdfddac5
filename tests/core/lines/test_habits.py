import math

import pytest

from motivic.lines.habits import GROWTH_PER_NOTE, MAX_NOTE_WORTH, UNHEARD_LOG_ODDS, Habits


def hear(habits, pitches, odds):
    for pitch in pitches:
        habits.add_figure(pitch, odds)
        if odds >= 0:
            habits.add_to_tune(pitch, 1.0)


def test_a_step_counts_only_from_the_note_that_it_left():
    habits = Habits()
    hear(habits, [60, 62, 64, 60], 3)
    assert habits.describe(62, 80)[:2] == pytest.approx((1, 1), abs=0.02)
    assert habits.describe(64, 80)[:2] == pytest.approx((1, 0), abs=0.02)


def test_a_figure_of_the_accompaniment_is_known_when_it_returns():
    habits = Habits()
    hear(habits, [48, 55, 52, 48, 55], -4)
    assert habits.describe(52, 80)[:3] == (0, 0, -4)
    assert habits.describe(53, 80)[:3] == (0, 0, UNHEARD_LOG_ODDS)


def test_old_habits_fade_and_counts_stay_level_in_an_endless_tune():
    habits = Habits()
    hear(habits, [72] * 100, 3)
    hear(habits, [60] * round(math.log(MAX_NOTE_WORTH, GROWTH_PER_NOTE)), 3)
    level = GROWTH_PER_NOTE / (GROWTH_PER_NOTE - 1)
    assert habits.describe(60, 80)[:2] == pytest.approx((level, level))
    assert habits.describe(72, 80)[0] == pytest.approx(0)


def test_a_touch_is_known_as_the_tunes_or_the_backings():
    habits = Habits()
    for _ in range(100):
        habits.add_touch(100, in_tune=True)
        habits.add_touch(50, in_tune=False)
    shares = [habits.describe(60, velocity)[3] for velocity in (101, 49, 75)]
    assert shares == pytest.approx([1, 0, -1], abs=0.02)
