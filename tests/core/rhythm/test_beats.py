import random
from itertools import pairwise

import numpy as np
import pytest

from motivic import Analyzer, Config
from motivic.lines import LineSettings
from tests.benchmarks.corpus import analyse, messages

CHORDS = [(48, 60, 64, 67), (41, 60, 65, 69), (43, 59, 62, 67), (45, 60, 64, 69)]


def piano(bars=16, beats=4):
    """A held bass on each downbeat, chords on the other beats, and a tune in quavers. In beats."""
    rng, notes = random.Random(0), []
    for bar in range(bars):
        bass, *chord = CHORDS[bar % 4]
        notes.append([bar * beats, 0.95 * beats, bass, 85])
        for at in range(bar * beats, (bar + 1) * beats):
            notes += [[at, 0.45, pitch, 60] for pitch in chord if at % beats]
            notes += [[at + half, 0.45, rng.choice(chord) + 12, 75] for half in (0, 0.5)]
    return notes


def kit(bars=16, quaver=0.5):
    notes = []
    for at in range(4 * bars):
        notes += [[at, 0.1, 38 if at % 2 else 36, 100, 9], [at, 0.1, 42, 80, 9]]
        notes += [[at + quaver, 0.1, 42, 55, 9]] + [[at, 0.1, 49, 100, 9]] * (at % 16 == 0)
    return notes


def timed(notes, times):
    """`times` are those of the beats."""

    def when(at):
        return float(np.interp(at, range(len(times)), times))

    return [[when(at), when(at + length) - when(at), *rest] for at, length, *rest in notes]


def steady(bpm, count=65, start=1.0):
    return [start + 60 / bpm * beat for beat in range(count)]


def beats_of(notes, since=0.0, config=None):
    return [e for e in analyse(notes, config) if e.type == "beat" and e.t > since]


def share_on(said, times, tolerance=0.07):
    return np.mean([min(abs(beat.t - t) for t in times) <= tolerance for beat in said])


@pytest.mark.parametrize("window", [0, 0.035])
@pytest.mark.parametrize("bpm", [96, 120, 144])
def test_a_steady_player_gets_each_beat_on_time_with_its_tempo_and_the_next(bpm, window):
    times, config = steady(bpm), Config(lines=LineSettings(chord_window=window))
    said = [b for b in beats_of(timed(piano(), times), times[32] - 0.1, config) if b.t < times[-2]]
    assert [beat.t for beat in said] == pytest.approx(times[32:-2], abs=0.04)
    assert [beat.next for beat in said] == pytest.approx(times[33:-1], abs=0.01)
    assert all(abs(beat.bpm - bpm) < 1 and beat.confidence > 0.9 for beat in said)


@pytest.mark.parametrize("length", [3, 4])
def test_the_beats_are_numbered_in_their_bars(length):
    times = steady(120, 16 * length + 1)
    said = beats_of(timed(piano(beats=length), times))
    assert said[0].number is None
    later = [beat.number for beat in said if times[8 * length] - 0.1 < beat.t < times[-1] - 0.1]
    assert later == [*range(1, length + 1)] * 8


def test_rubato_is_followed():
    times = np.cumsum([0.55 * (1 + 0.15 * np.sin(beat / 3)) for beat in range(65)]).tolist()
    said = [beat for beat in beats_of(timed(piano(), times), times[16]) if beat.t < times[-1]]
    assert len(said) == pytest.approx(48, abs=1)
    assert share_on(said, times) > 0.95


@pytest.mark.parametrize("quaver", [0.5, 0.62, 0.67])
def test_drums_are_followed_straight_or_swung(quaver):
    times = steady(112)
    said = [
        b for b in beats_of(timed(kit(quaver=quaver), times), times[24] - 0.1) if b.t < times[63]
    ]
    assert [beat.t for beat in said] == pytest.approx(times[24:63], abs=0.04)
    assert {beat.number % 2 for beat in said[::2]} == {1}


def test_a_band_is_heard_as_one():
    times = steady(104)
    band = kit() + [[*note, int(note[2] > 50)] for note in piano()]
    said = [b for b in beats_of(timed(band, times), times[24] - 0.1) if b.t < times[63]]
    assert [beat.t for beat in said] == pytest.approx(times[24:63], abs=0.04)
    assert [beat.number for beat in said[:8]] == [1, 2, 3, 4] * 2


def test_a_beat_with_no_note_comes_by_timer_and_they_stop_with_the_player():
    times = steady(120, 80)
    notes = [note for note in piano() if not 41 <= note[0] < 44]
    said = beats_of(timed(notes, times), times[40] + 0.1)
    assert [beat.t for beat in said[:4]] == pytest.approx(times[41:45], abs=0.04)
    assert times[63] <= said[-1].t < times[68]


@pytest.mark.parametrize("bpm", [80, 90, 180])
def test_a_new_tempo_is_not_taken_for_a_syncopation_of_the_old(bpm):
    times = steady(120, 200) + steady(bpm, 90, start=101)
    notes = [[t, 0.3, pitch, 70] for k, t in enumerate(times) for pitch in CHORDS[k // 4 % 4]]
    assert {round(beat.bpm) for beat in beats_of(notes, 125)} <= {bpm, 2 * bpm, bpm // 2}


def test_a_new_tempo_is_taken_up():
    first, second = steady(100), steady(132, start=steady(100)[-1])
    said = beats_of(timed(piano(), first) + timed(piano(), second), second[16])
    assert share_on([beat for beat in said if beat.t < second[-1]], second) == 1


def test_a_chord_to_a_bar_is_enough():
    notes = [[2.0 * bar, 1.9, pitch, 70] for bar in range(12) for pitch in CHORDS[bar % 4]]
    said = beats_of(notes, 8)
    assert {round(beat.bpm) for beat in said} == {120}
    assert said[-1].confidence > 0.5


@pytest.mark.parametrize("seed", range(4))
def test_free_playing_gives_little_confidence(seed):
    rng = random.Random(seed)
    onsets = np.cumsum([rng.uniform(0.08, 0.9) for _ in range(150)]).tolist()
    said = beats_of([[t, 0.2, rng.randint(45, 85), rng.randint(50, 90)] for t in onsets])
    assert np.median([beat.confidence for beat in said]) < 0.35
    assert all(a.t < a.next and b.t - a.t > 0.09 for a, b in pairwise(said))


def test_the_tempo_is_known_while_the_beats_last():
    analyzer = Analyzer()
    for t, message in messages(timed(piano(), steady(120))):
        analyzer.feed(message, t)
    assert analyzer.bpm == pytest.approx(120, abs=1)
    analyzer.advance(t + 4)
    assert analyzer.bpm is None
