import random

import pytest

from motivic import Config, events
from tests.benchmarks import music
from tests.benchmarks.corpus import analyse
from tests.core.motives.playing import cues


def cycles(said):
    return [(e.phase, e.period) for e in said if type(e) is events.Cycle]


@pytest.mark.parametrize("period", [1, 2, 3, 8, 16, 48, 300])
def test_an_ostinato_of_any_length_is_a_handful_of_events(period):
    figure = [pitch for pitch, _ in music.wander(random.Random(period), period)]
    said = analyse(music.first(period * 12 + 400, music.loop(figure)))
    assert cycles(said) == [("started", period), ("ended", period)]
    started = next(e for e in said if type(e) is events.Cycle)
    assert len([cue for cue in cues(said) if cue.t > started.t]) <= 2
    last = [e for e in said if type(e) is events.Cycle][-1]
    assert last.rounds == pytest.approx(12 + 400 / period, abs=2)


@pytest.mark.parametrize("figure", [[60, 67], [60, 64, 67], [60, 62, 67, 65, 59]], ids=len)
def test_it_starts_on_its_third_round_with_its_notes_and_length(figure):
    notes = music.first(8 * len(figure), music.loop(figure, 0.25))
    started = next(e for e in analyse(notes) if type(e) is events.Cycle)
    assert (started.rounds, started.seconds) == (3, 0.25 * len(figure))
    assert started.notes == tuple((n[0], n[2]) for n in notes[2 * len(figure) : 3 * len(figure)])


def test_a_changed_note_keeps_the_ostinatos_id():
    said = analyse(music.row([(p, 0.2) for p in [67, 72, 75] * 9 + [68, 72, 75] * 9]))
    assert cycles(said) == [("started", 3), ("changed", 3), ("ended", 3)]
    assert len({e.id for e in said if type(e) is events.Cycle}) == 1


def test_a_scale_is_no_ostinato():
    assert not cycles(analyse(music.row([(pitch, 0.1) for pitch in range(40, 90)])))


def test_a_loop_of_broken_chords_has_the_period_of_the_whole_loop():
    said = analyse(music.first(180, music.loop([60, 64, 67, 65, 69, 72])))
    assert cycles(said) == [("started", 6), ("ended", 6)]


def test_ids_go_on_after_a_reset():
    notes = music.first(30, music.loop([60, 64, 67]))
    said = analyse(notes + [[t + 60, *rest] for t, *rest in notes], Config(idle_reset=20))
    assert [e.id for e in said if type(e) is events.Cycle] == [1, 1, 2, 2]
