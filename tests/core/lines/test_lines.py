import random

import pytest

from motivic import events, trees
from motivic.lines import Lines, LineSettings, melody
from motivic.lines.context import FEATURES
from tests.benchmarks.corpus import messages, perform
from tests.core.playing import Rig, off, on

TUNE = [72, 72, 79, 79, 81, 81, 79, 77, 77, 76, 76, 74, 74, 72, 76, 72]
WALK = [48, 50, 52, 53, 55, 53, 52, 50]


def voice(pitches, step, velocity=80, start=0.0, length=None, channel=0):
    span = length or step
    return [[start + i * step, span, p, velocity, channel] for i, p in enumerate(pitches)]


def play(notes, **options):
    return Rig(lines=LineSettings(**options)).play(messages(notes))


def test_the_model_was_trained_on_these_features():
    assert trees.load(melody.MODEL).features == FEATURES


@pytest.mark.parametrize("seed", range(5))
def test_a_solo_is_all_melody_whatever_its_leaps_rests_overlaps_and_touch(seed):
    rng, t, notes = random.Random(seed), 0.0, []
    for _ in range(300):
        step = rng.choice((0.12, 0.25, 0.5, 1, 2))
        length = step + rng.uniform(-0.08, 0.2)
        notes.append([t, length, rng.randint(36, 96), rng.randint(20, 127)])
        t += step + rng.choice((0, 0, 0, 3))
    assert play(notes).line(0) == [note[2] for note in notes]


def test_a_tune_on_top_of_block_chords_or_over_a_drone_is_all_melody():
    chords = [
        [t, s, pitch - under, v, 0] for t, s, pitch, v, _ in voice(TUNE, 0.5) for under in (0, 5, 8)
    ]
    assert play(chords).line(0) == TUNE
    assert play([[0, 20, 43, 80], *voice(TUNE, 0.5, start=1)]).line(0)[1:] == TUNE


def test_a_grace_note_within_the_chord_window_stays_in_a_solo():
    assert play([[0, 0.02, 74, 80], [0.02, 0.5, 72, 80]]).line(0) == [74, 72]


@pytest.mark.parametrize("softer", [0, 25])
@pytest.mark.parametrize("human", [False, True])
def test_the_melody_stays_out_of_the_accompaniment_while_the_tune_rests(softer, human):
    tune = voice(TUNE, 0.5) + voice(TUNE, 0.5, start=14)
    notes = tune + voice([48, 55, 52, 55] * 22, 0.25, 80 - softer)
    notes = perform(notes, 1) if human else notes
    assert play(notes).line(0) == [note[2] for note in notes[: len(tune)]]


def test_notes_under_a_held_tune_note_are_not_melody():
    tune = [76, 77, 79, 77, 76, 74, 72, 74]
    notes = voice(tune, 1, 85) + voice([64, 67] * 16, 0.25, 55) + voice([48] * 4, 2, 55)
    assert play(notes).line(0) == tune


def test_a_tune_brought_out_under_a_soft_descant_is_followed():
    tune = [pitch - 8 for pitch in TUNE] * 3
    notes = voice(tune, 0.5, 100, length=0.4) + voice([79, 81] * 12, 1, 55)
    found = play(notes + voice([45, 52] * 12, 1, 60)).line(0)
    assert found[-16:] == tune[-16:]


def test_chords_that_go_on_after_the_tune_become_the_melody():
    chords = [note for pitch in (48, 52, 55) for note in voice([pitch] * 110, 0.5, 60)]
    assert play(voice(TUNE, 0.5) + chords).line(0)[-20:] == [55] * 20


def test_the_bass_and_a_moving_inner_voice_are_lines_of_their_own():
    inner = [64, 65, 67, 65, 64, 62, 64, 65] * 2
    notes = voice([p + 1 for p in TUNE], 0.5) + voice(inner, 0.5) + voice(WALK * 2, 0.5)
    stage = play(notes)
    assert stage.line(1) == WALK * 2
    assert stage.line(2) == inner[2:]
    assert {note.line for note in play(notes, max_lines=2).heard} == {0, 1, None}
    assert {note.line for note in play(notes, max_lines=1).heard} == {0, None}


def test_the_chords_of_a_waltz_are_no_line():
    after_beats = [(bar * 1.5 + beat, p) for bar in range(5) for beat in (0.5, 1) for p in (60, 64)]
    chords = [[t, 0.3, pitch, 55, 0] for t, pitch in after_beats]
    stage = play(voice(TUNE, 0.5) + voice([36, 38, 40, 38, 36], 1.5, 60, length=0.4) + chords)
    assert (stage.line(0), stage.line(1), stage.line(2)) == (TUNE, [36, 38, 40, 38, 36], [])


def test_a_split_keeps_each_hand_to_its_own_line():
    stage = play(voice(WALK, 0.5) + voice(TUNE, 0.5, start=4), split=60)
    assert (stage.line(0), stage.line(1)) == (TUNE, WALK)


def test_each_channel_has_its_melody_and_others_can_be_left_out():
    notes = voice(TUNE, 0.5) + voice(WALK, 0.5, start=0.02, channel=1)
    assert {(note.channel, note.line) for note in play(notes).heard} == {(1, 0), (2, 0)}
    stage = play(notes, channels=(2,))
    assert {event.channel for event in stage.events} == {2}
    assert stage.dropped == {"other_channel": len(TUNE)}


def test_drums_give_the_most_telling_pad_of_each_stroke():
    hats, beat = voice([42] * 4, 0.25, 120, channel=9), voice([36, 38], 0.5, 50, channel=9)
    assert play(hats + beat).line(0) == [36, 42, 38, 42]


def test_with_no_window_a_note_is_analysed_at_once():
    stage = Rig(lines=LineSettings(chord_window=0))
    stage.pipeline.feed(on(60), 1.0)
    assert stage.events == [events.Note(t=1.0, channel=1, line=0, onset=1.0, pitch=60, velocity=80)]


def test_a_release_within_the_window_follows_its_note_and_knows_its_line():
    stage = Rig().play([(0, on(60)), (0.031, off(60))])
    assert [(event.type, event.line) for event in stage.events] == [("note", 0), ("release", 0)]


def test_a_moment_carries_the_whole_chord_and_its_voices_with_the_melody_last():
    stage = Rig().play([(0, on(72)), (0.01, on(48)), (0.02, on(55))])
    (moment,) = stage.moments
    assert [note.pitch for note in moment.notes] == [72, 48, 55]
    assert [(note.pitch, note.line) for note in moment.voices] == [(48, 1), (72, 0)]


@pytest.mark.parametrize("pause", [0, 3600])
def test_a_reset_or_a_long_silence_starts_afresh(pause):
    stage = Rig().play(messages(voice(TUNE, 0.5) + voice(WALK * 2, 0.5)), until=8.5)
    if not pause:
        stage.pipeline.use([Lines(LineSettings(), stage.events.append), stage])
    stage.play(messages(voice(WALK, 0.5, start=9 + pause)))
    assert stage.line(0) == TUNE + WALK
