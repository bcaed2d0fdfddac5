import random

import msgspec
import pytest

from motivic import Analyzer, Collector, Config, events
from motivic.descriptions import DIMENSION_NAMES
from motivic.lines import LineSettings
from motivic.miner import MinerSettings
from motivic.notes import NoteSettings
from tests.benchmarks import music
from tests.benchmarks.corpus import analyse, messages, perform
from tests.core.motives.playing import MOTIVE, among, cues

PIECE = perform(music.first(900, music.piano(1)), 1)


def test_events_are_numbered_and_in_time_order():
    said = analyse(PIECE)
    assert [event.seq for event in said] == list(range(len(said)))
    assert [event.t for event in said] == sorted(event.t for event in said)
    assert (said[-1].type, said[-1].notes_read) == ("summary", 900)


def test_how_often_time_is_advanced_changes_nothing():
    rng, analyzer, said, now = random.Random(0), Analyzer(collector=Collector()), [], 0.0
    for t, message in messages(PIECE):
        said += analyzer.advance(rng.uniform(now, t))
        said += analyzer.feed(message, now := t)
    assert said + analyzer.finish() == analyse(PIECE)


@pytest.mark.parametrize("cut", [20.0, 55.5])
def test_what_is_said_does_not_depend_on_what_comes_later(cut):
    def before(notes):
        return [event for event in analyse(notes) if event.t < cut]

    assert before([*(n for n in PIECE if n[0] < cut), [cut + 0.1, 9, 100, 127, 0]]) == before(PIECE)


def test_a_month_of_silence_does_no_harm():
    notes = among(MOTIVE, MOTIVE)
    said = analyse(notes + [[onset + 2_600_000, *rest] for onset, *rest in among(MOTIVE, seed=3)])
    assert [cue.phase for cue in cues(said)] == ["discovered", "begun", "completed"]
    assert len(said) < 1000


@pytest.mark.parametrize("seed", range(10))
def test_no_sequence_of_messages_makes_the_core_raise(seed):
    rng, t = random.Random(seed), 0.0
    miner = MinerSettings(
        dimensions=tuple(rng.sample(DIMENSION_NAMES, rng.randint(1, 6))), window=256
    )
    lines = LineSettings(chord_window=rng.choice([0, 0.035]))
    notes = NoteSettings(one_player=seed % 3 == 0)
    miner = miner if seed % 2 else MinerSettings(window=256)
    analyzer = Analyzer(Config(notes=notes, lines=lines, miner=miner))
    channels, pitches = rng.sample(range(16), rng.choice([1, 2, 16])), rng.sample(range(128), 4)
    figure, said = [], []
    while len(said) < 4000:
        if rng.random() < 0.5:
            figure = [
                (
                    rng.choice([0, 0, 0.001, 0.05, 0.1, 0.1, 0.3, -1, 20]),
                    rng.choice(
                        [
                            rng.randbytes(rng.randint(0, 4)),
                            (0xB0 | rng.choice(channels), rng.choice([64, 66, 123]), 127 * (i % 2)),
                            *[(0x90 | rng.choice(channels), rng.choice(pitches), 90)] * 6,
                            (0xE0 | rng.choice(channels), 0, rng.choice([0, 64, 96])),
                            (0xB0 | rng.choice(channels), 0, rng.choice([120, 121])),
                            (0xC0 | rng.choice(channels), 0),
                            (0x80 | rng.choice(channels), rng.choice(pitches), 0),
                        ]
                    ),
                )
                for i in range(rng.randint(1, 90))
            ]
        for wait, message in figure:
            said += analyzer.feed(message, t := t + wait)
        if rng.random() < 0.02:
            said += analyzer.reset(t)
    said += analyzer.finish()
    assert analyzer.next_deadline() is None
    assert msgspec.json.decode(msgspec.json.encode(said), type=list[events.Event]) == said
    Analyzer().restore(analyzer.catalog())


def levels(notes):
    return [event for event in analyse(notes) if type(event) is events.Levels]


def test_levels_come_at_a_steady_rate_and_end_with_zeros():
    said = levels(music.row([(60 + i * 5 % 23, 0.2) for i in range(100)], velocity=100))
    middle = [event for event in said if 10 <= event.t < 15]
    assert len(middle) == 20
    assert middle[-1].density == pytest.approx(5, rel=0.2)
    assert middle[-1].loudness == pytest.approx(100 / 127, abs=0.01)
    assert (said[-1].density, said[-1].loudness, said[-1].familiarity) == (0, 0, 0)
    assert said[-1].t < 30


def test_loudness_is_the_mean_velocity_however_slow_the_music():
    said = levels(music.row([(60 + i, 2.0) for i in range(9)], velocity=80))
    assert {event.loudness for event in said} == {0.63, 0}


def test_a_repeat_is_more_familiar_and_less_surprising_than_new_music():
    steps = music.wander(random.Random(2), 100)
    notes = music.row(steps * 2)
    first, second = ([e for e in levels(notes) if e.t < notes[i][0]][-1] for i in (95, 195))
    assert first.familiarity < 0.3 < 0.9 < second.familiarity
    assert second.surprise < 0.1 < 0.3 < first.surprise


def test_the_sensitivity_is_checked():
    with pytest.raises(ValueError, match="from 0 to 1"):
        Analyzer().set_sensitivity(2)
