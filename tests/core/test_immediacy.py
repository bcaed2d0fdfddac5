"""Cues that do not wait for the chord window."""

import pytest

from motivic import Analyzer, events
from tests.benchmarks.corpus import analyse
from tests.benchmarks.music import row
from tests.core.follow.test_following import EVERY, heard, markers, performance, piece
from tests.core.motives.playing import MOTIVE, OTHER, THEME, cues, play

STEPWISE = [(pitch, 0.3) for pitch in (72, 74, 77, 76, 72, 69, 71, 74, 79, 77, 76, 74, 71, 67, 69)]


def waits(notes):
    return [round(e.t - e.onset, 3) for e in analyse(notes) if type(e) is events.Note]


def test_a_player_of_single_notes_soon_waits_for_no_chord():
    waited = waits(row(STEPWISE))
    assert all(waited[:6]) and not any(waited[6:])


def test_after_a_chord_notes_wait_again_for_a_good_while():
    notes = row(STEPWISE * 7)
    waited = waits([*notes, [notes[10][0] + 0.01, 0.1, 40, 80, 0]])
    assert not waited[10] and all(waited[11:75]) and not any(waited[75:])


def test_broken_chords_that_are_held_always_wait():
    assert all(waits([[k / 4, 0.9, 60 + 4 * (k % 4), 80] for k in range(100)]))


def test_on_a_piano_the_deciding_note_begins_and_completes_a_motive_at_once():
    analyzer, tune = Analyzer(), row([*OTHER, *MOTIVE, *OTHER])
    analyzer.teach("Call", THEME)
    chords = [[onset + 0.015, 0.15, 40 + k % 3, 50, 0] for k, (onset, *_) in enumerate(tune)]
    said = play(analyzer, tune + chords)
    named = [cue for cue in cues(said) if cue.name]
    assert [(cue.phase, cue.t - cue.notes[-1][0]) for cue in named] == [
        ("begun", 0),
        ("completed", 0),
    ]
    assert all(e.t > e.onset for e in said if type(e) is events.Note)


def test_a_marker_fires_on_the_first_note_of_its_chord():
    notes = performance(0)
    onsets = {round(onset, 3) for onset, *_ in notes}
    fired = markers(heard(notes, piece(0)))[1:]
    assert len(fired) >= len(notes) // EVERY - 1
    assert all(marker.t in onsets for marker in fired)


def test_a_brushed_key_decides_nothing():
    notes = performance(0)[: 3 * EVERY + 1]
    onset, _, pitch, *_ = notes.pop()
    fired = markers(heard([*notes, [onset, 0.015, pitch, 4]], piece(0)))
    assert len(fired) == 3 < len(markers(heard([*notes, [onset, 0.3, pitch, 80]], piece(0))))


@pytest.mark.parametrize("ahead", [0.004, -0.004])
def test_a_left_hand_that_enters_after_a_single_line_stays_out_of_the_melody(ahead):
    tune = row([*STEPWISE, (69, 1.2), (71, 0.6)])
    entry = tune[len(STEPWISE)][0] - ahead
    left = [[entry + 0.3 * k, 0.25, pitch, 55, 0] for k, pitch in enumerate((45, 52, 57))]
    melody = [e.pitch for e in analyse(tune + left) if type(e) is events.Note and e.line == 0]
    assert 45 not in melody and 52 not in melody
