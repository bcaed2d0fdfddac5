"""The worked examples in the docstrings of `rhythm/`, and what its short cuts must not change."""

import math
import random
from operator import attrgetter

import pytest

from motivic.note import Note
from motivic.rhythm.accents import Accents
from motivic.rhythm.bars import Bars
from motivic.rhythm.grid import USUALLY_PLAYED, targets
from motivic.rhythm.guess import Guess
from motivic.rhythm.pulse import FRESH_PERIOD_VARIANCE, Pulse
from motivic.rhythm.signs import Hindsight
from motivic.rhythm.tempos import DISLIKE, Loyalty, tempo_bin


def chord(t, pitches, seconds=0.1):
    return [Note(t, pitch, 80, 1, key_up=t + seconds) for pitch in pitches]


def on_the_beat(period):
    habits = [1.0, *USUALLY_PLAYED[1:]]
    return Guess(0.0, period, period, FRESH_PERIOD_VARIANCE, 1.0, 0.0, habits)


def after_even_repeats():
    accents = Accents()
    for k in range(400):
        accents.begin(chord(k / 4, [60]), 0.25)
        accents.end(chord((k + 1) / 4, [60]))
    return accents


def test_a_doubled_note_is_an_accent():
    assert after_even_repeats().begin(chord(100, [60, 60]), 0.25) == pytest.approx(0.83, abs=0.005)


def test_an_onset_is_rated_by_the_notes_and_velocities_that_it_ends_with():
    whole, joined, revised = after_even_repeats(), after_even_repeats(), after_even_repeats()
    whole.begin(chord(100, [48, 60]), 0.25)
    joined.begin(chord(100, [48]), 0.25)
    joined.add(chord(100, [60]))
    revised.begin(ghosts := [Note(100, pitch, 5, 1, key_up=100.1) for pitch in (48, 60)], 0.25)
    for note in ghosts:
        note.velocity = 80
    assert len({each.end(chord(100.25, [60])) for each in (whole, joined, revised)}) == 1


def test_the_places_that_an_onset_is_tried_at():
    assert [target.place for target in targets(0, 13)] == [12, 15, 16]


def test_a_half_beat_is_likelier_than_a_triplet():
    quick, slow = (
        max(on_the_beat(period).moves(0.27, 0.0, 0.0, -math.inf), key=attrgetter("log_odds"))
        for period in (0.5, 0.8)
    )
    assert (quick.place, slow.place) == (12, 8)
    assert quick.log_odds > slow.log_odds
    assert 0.5 < quick.guess.after(quick, 0.27, 0.0).period < 0.53


@pytest.mark.parametrize("seed", range(20))
def test_a_cutoff_drops_only_the_moves_under_it(seed):
    rng = random.Random(seed)
    guess, heard = on_the_beat(rng.uniform(0.3, 1.2)), (rng.uniform(0.1, 2), rng.gauss(0, 2), 0.0)
    moves = guess.moves(*heard, -math.inf)
    cutoff = rng.choice(moves).log_odds
    assert guess.moves(*heard, cutoff) == [move for move in moves if move.log_odds >= cutoff]


def test_a_moderate_tempo_is_preferred_until_another_has_long_been_followed():
    moderate, slow, loyalty = tempo_bin(0.5), tempo_bin(1.0), Loyalty()
    assert DISLIKE[slow] - DISLIKE[moderate] == pytest.approx(0.3, abs=0.05)
    for _ in range(60):
        loyalty.follow(on_the_beat(1.0), 1.0)
    earned = loyalty.log_odds - DISLIKE
    assert earned[slow] - earned[moderate] == pytest.approx(4, abs=0.2)


def test_the_beat_goes_to_the_accents():
    pulse, periods = Pulse(), []
    for k in range(12):
        pulse.hear(0.3 * k, -3.0 if k % 2 else 3.0)
        periods.append([round(guess.period, 2) for guess in pulse.guesses])
    assert 0.6 in periods[2]
    assert [best for best, *_ in periods[1:]] == [0.3] * 9 + [0.6] * 2


def test_a_change_of_harmony_is_read_three_beats_later():
    hindsight = Hindsight()
    for beat, pitches in enumerate([(60, 64, 67)] * 3 + [(65, 69, 72)] * 3):
        hindsight.beat(1 + beat, 1)
        hindsight.hear(chord(1 + beat, pitches))
    assert hindsight.beat(7, 1).harmony_change == pytest.approx(2 / 3)


def test_a_waltz_is_counted_in_three():
    bars, numbers = Bars(), []
    for beat in range(30):
        t, bass = 1 + beat / 2, (45, 43, 44)[beat // 3 % 3]
        numbers.append(bars.count(t, 1, 0.5, 1.0))
        bars.hear(chord(t, [64, 67]) if beat % 3 else chord(t, [bass], 1.4))
    assert numbers[:3] == [None] * 3
    assert numbers[9:] == [1, 2, 3] * 7
