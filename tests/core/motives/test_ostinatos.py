import random

import pytest

from motivic import events
from tests.benchmarks import music
from tests.benchmarks.corpus import analyse
from tests.core.motives.playing import cues


def cycles(said):
    return [(e.phase, e.period) for e in said if type(e) is events.Cycle]


@pytest.mark.parametrize("period", [1, 2, 3, 8, 16, 48])
def test_an_ostinato_of_any_length_is_a_handful_of_events(period):
    figure = random.Random(period).sample(range(40, 90), period)
    said = analyse(music.first(period * 40 + 400, music.loop(figure)))
    assert cycles(said) == [("started", period), ("ended", period)]
    assert len(cues(said)) <= 8
    last = [e for e in said if type(e) is events.Cycle][-1]
    assert last.rounds == pytest.approx(40 + 400 / period, abs=2)


def test_a_changed_note_keeps_the_ostinatos_id():
    said = analyse(music.row([(p, 0.2) for p in [67, 72, 75] * 9 + [68, 72, 75] * 9]))
    assert cycles(said) == [("started", 3), ("changed", 3), ("ended", 3)]
    assert len({e.id for e in said if type(e) is events.Cycle}) == 1


def test_a_scale_is_no_ostinato():
    assert not cycles(analyse(music.row([(pitch, 0.1) for pitch in range(40, 90)])))
