import math
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from motivic import Analyzer, events
from motivic.notes import NoteSettings
from tests.benchmarks.corpus import messages
from tests.core.playing import Rig, control, off, on

TUNE = [60, 62, 64, 65, 67, 67, 64, 60]
PIECE = messages(
    [[bar * 4 + i * 0.4, 0.4, pitch + 12, 85] for bar in range(4) for i, pitch in enumerate(TUNE)]
    + [[bar * 4 + i, 0.9, pitch, 55] for bar in range(4) for i in range(3) for pitch in (48, 55)]
)


def spans(timed, **options):
    heard = Rig(NoteSettings(**options)).play(timed).heard
    return [(note.pitch, note.onset, note.end) for note in sorted(heard, key=lambda n: n.onset)]


def cues(timed):
    """All that the analyzer says, but for the summary, which counts the input."""
    analyzer = Analyzer()
    said = [e for t, m in sorted(timed, key=lambda pair: pair[0]) for e in analyzer.feed(m, t)]
    return said + analyzer.advance(100)


def test_both_forms_of_release_give_the_same_events():
    silent = [(t, on(m[1], 0) if m[0] == 0x80 else m) for t, m in PIECE]
    assert cues(silent) == cues(PIECE)


@pytest.mark.parametrize("lag", [0, 0.001, 0.004])
def test_every_message_twice_gives_the_same_events(lag):
    doubled = [pair for t, m in PIECE for pair in ((t, m), (t + lag, m))]
    assert cues(doubled) == cues(PIECE)
    assert Rig().play(doubled).keyboard.notes_read == len(PIECE)


@pytest.mark.parametrize(
    "bounce",
    [
        [(0.02, on(60, 30))],
        [(0.01, off(60)), (0.02, on(60, 30))],
        [(0.01, on(60, 30)), (0.02, off(60))],
    ],
)
def test_a_double_trigger_is_one_note(bounce):
    timed = [(0, on(60)), *bounce, (0.5, off(60))]
    assert spans(timed) == [(60, 0, 0.5)]
    assert Rig().play(timed).dropped == {"double_trigger": 1}


def test_a_very_short_note_ends_once_it_has_settled():
    (note,) = Rig().play([(0, on(60)), (0.02, off(60))]).heard
    assert (note.key_up, note.end) == (0.02, 0.03)


def test_a_trigger_rings_until_the_next_note():
    assert spans([(0, on(60)), (0, off(60)), (0.4, on(62)), (0.8, off(62))])[0] == (60, 0, 0.4)


def test_a_repeated_key_that_overlaps_itself_keeps_its_length():
    timed = [(0, on(60)), (0.5, on(60)), (0.7, off(60))]
    assert spans([*timed, (1.5, off(60))]) == [(60, 0, 0.5), (60, 0.5, 1.5)]
    assert spans([*timed, (12, off(60))])[1] == (60, 0.5, 12)


def test_a_note_off_just_after_the_next_stroke_belongs_to_the_earlier_note():
    timed = [(0, on(60)), (1, on(60)), (1.005, off(60)), (2, off(60))]
    assert spans(timed) == [(60, 0, 1), (60, 1, 2)]


def test_the_pedal_holds_released_keys_on_its_own_channel():
    timed = [(0, control(64, 127)), (1, on(60)), (1.5, off(60)), (3, control(64, 0))]
    timed += [(2, on(62, channel=2)), (2.5, off(62, channel=2))]
    assert spans(timed) == [(60, 1, 3), (62, 2, 2.5)]


def test_pedal_up_spares_a_key_that_was_struck_again_and_is_still_down():
    timed = [(0, control(64, 127)), (0, on(60)), (1, off(60)), (2, on(60)), (3, control(64, 0))]
    assert spans([*timed, (4, off(60))]) == [(60, 0, 2), (60, 2, 4)]


def test_half_pedalling_is_the_same_as_the_plain_pedal():
    depths = [(i / 50, round(63 + 60 * math.sin(i / 9))) for i in range(800)]
    plain = [(t, control(64, 127 * (depth >= 64))) for t, depth in depths]
    gradual = [(t, control(64, depth)) for t, depth in depths]
    assert cues(PIECE + gradual) == cues(PIECE + plain) != cues(PIECE)


def test_sostenuto_holds_only_the_keys_that_were_down():
    timed = [(0, on(40)), (1, control(66, 127)), (1.5, off(40)), (2, on(60)), (3, off(60))]
    assert spans([*timed, (4, control(66, 0))]) == [(40, 0, 4), (60, 2, 3)]


@pytest.mark.parametrize("message", [*(control(n, 0) for n in (120, *range(123, 128))), (0xFF,)])
def test_all_notes_off_and_its_kin_end_notes(message):
    assert spans([(0, on(60)), (0, on(64)), (1, message)]) == [(60, 0, 1), (64, 0, 1)]


def test_all_notes_off_respects_the_pedal_until_controllers_are_reset():
    timed = [(0, control(64, 127)), (0, on(60)), (1, control(123, 0)), (2, control(121, 0))]
    assert spans(timed) == [(60, 0, 2)]


def test_a_held_key_is_neither_released_nor_a_silence():
    said = cues([(1, on(60)), (41, off(60))])
    assert [(e.type, e.t) for e in said if e.type in ("release", "silence")] == [
        ("release", 41),
        ("silence", pytest.approx(42.6)),
    ]
    assert [e.t for e in cues([(1, on(60)), (90, off(60))]) if e.type == "release"] == [90]


def test_the_analysis_gives_up_a_stuck_key_or_pedal():
    assert spans([(1, on(60))], longest_note=5) == [(60, 1, 6)]
    assert spans([(0, control(64, 127)), (1, on(60)), (2, off(60))]) == [(60, 1, 61)]
    assert Rig().play([(1, on(60))]).dropped == {"stuck_note": 1}


def test_after_a_lost_note_off_the_melody_recovers_and_the_phrase_ends():
    tune = messages([[1 + i * 0.4, 0.35, TUNE[i % 8], 80] for i in range(40)])
    said = cues([(0.6, on(84)), *tune])
    assert {e.line for e in said if isinstance(e, events.Note) and e.onset > 5} == {0}
    last_note_stuck = cues(tune[:-1])
    assert any(isinstance(e, events.Ending) and 16.6 < e.t < 25 for e in last_note_stuck)
    assert any(isinstance(e, events.Silence) for e in last_note_stuck)
    assert sum(isinstance(e, events.Release) for e in last_note_stuck) == 39


def test_floods_change_nothing_even_through_a_rest():
    noise = [(0xF8,), (0xFE,), (0xD0, 9), (0xA0, 72, 9), (0xE0, 0, 70), (0xF0, *range(99), 0xF7)]
    flood = [(i / 200, noise[i % len(noise)]) for i in range(6000)]
    said = cues(PIECE + flood)
    assert said == cues(PIECE)
    assert any(isinstance(event, events.Silence) for event in said)
    assert not Rig().play(PIECE + flood).dropped


def test_losing_the_input_ends_notes_and_lifts_the_pedal():
    stage = Rig().play([(0, control(64, 127)), (0, on(60)), (0.98, on(62))], until=1)
    stage.keyboard.release_all(1)
    assert stage.keyboard.deadline == math.inf
    stage.play([(2, on(64)), (3, off(64))])
    assert [note.end for note in stage.heard] == [1, 1, 3]


def test_drum_channels_ignore_the_pedal_and_need_no_note_off():
    timed = [(0, control(64, 127, 3)), (0, on(38, 80, 3)), (1, off(38, 3)), (2, on(36, 80, 3))]
    stage = Rig(NoteSettings(drum_channels=(3,))).play(timed)
    assert [(note.drum, note.end) for note in stage.heard] == [(True, 1), (True, 10)]
    assert not stage.dropped


def assert_whole(stage):
    """Each note has one `note` event and, after it, one `release`; nothing is left waiting."""
    stage.pipeline.finish()
    sounding = set()
    for event in stage.events:
        name = (event.channel, event.onset, event.pitch)
        if isinstance(event, events.Note):
            assert event.t - event.onset <= (0.05 if event.line == 0 else 0.2)
            sounding.add(name)
        else:
            sounding.discard(name)
    assert not sounding
    assert 2 * sum(isinstance(e, events.Note) for e in stage.events) == len(stage.events)
    assert stage.pipeline.next_deadline() == math.inf


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.lists(st.integers(-3, 260) | st.integers(), max_size=11), max_size=40))
def test_no_sequence_of_integers_raises(garbage):
    assert_whole(Rig().play([(i / 100, message) for i, message in enumerate(garbage)]))


@pytest.mark.parametrize("seed", range(20))
def test_any_playing_leaves_no_note_hanging(seed):
    rng, t, timed = random.Random(seed), 0.0, []
    for _ in range(600):
        t += rng.choice((0, 0, 0.004, 0.02, 0.1, 0.1, 0.5, 0.5, 9))
        channel, pitch = rng.choice((1, 1, 1, 2, 10, 16)), rng.choice((0, 60, 61, 62, 127))
        controller = rng.choice((0, 6, 64, 64, 66, 100, 101, 120, 121, 123))
        moves = [on(pitch, rng.randrange(128), channel)] * 3 + [off(pitch, channel)] * 2
        moves += [control(controller, rng.choice((0, 6, 127)), channel), (0xF8,), (0xFA,)]
        moves += [(0xDF + channel, 0, rng.choice((0, 32, 64, 127))), (0xBF + channel, 0)]
        moves += [(0xF0, 0x7F, 0, 3, rng.choice((2, 0x42)), 4, *rng.choices(range(-1, 9), k=3))]
        timed.append((t, rng.choice(moves)))
    assert_whole(Rig().play(timed))
