import pytest

from motivic import Analyzer
from motivic.events import ignore
from motivic.rhythm import Clock, Rhythm
from tests.core.playing import Rig, on

START, CONTINUE, STOP = (0xFA,), (0xFB,), (0xFC,)
CLOCKS = [(i / 48, (0xF8,)) for i in range(480)]


def signature(beats, power, kind=2):
    return (0xF0, 0x7F, 0x7F, 3, kind, 4, beats, power, 24, 8, 0xF7)


def beats(timed, onsets):
    notes = [(t, on(60 + i)) for i, t in enumerate(onsets)]
    clock = Clock(ignore)
    rig = Rig(before=[Rhythm(clock, ignore)], system=clock.feed)
    return [note.beat for note in rig.play(timed + notes).heard]


def published(timed):
    analyzer = Analyzer()
    said = [e for t, m in sorted(timed, key=lambda x: x[0]) for e in analyzer.feed(m, t)]
    return [event for event in said if event.type == "beat"]


def test_a_running_clock_is_believed_against_the_playing():
    notes = [(0.1 + 0.37 * i, on(60 + i)) for i in range(26)]
    said = published([(0, START), *CLOCKS, *notes])
    assert [beat.t for beat in said] == pytest.approx([i / 2 for i in range(20)])
    assert [beat.number for beat in said] == [1, 2, 3, 4] * 5
    assert {(b.bpm, round(b.next - b.t, 2), b.confidence) for b in said[1:]} == {(120, 0.5, 1)}


def test_the_playing_takes_over_from_a_stopped_clock_with_no_double_beat():
    notes = [(i / 2, on(60 + i)) for i in range(16)]
    said = published([(0, START), *CLOCKS, (4.01, STOP), *notes])
    assert [beat.t for beat in said][:16] == pytest.approx([i / 2 for i in range(16)], abs=0.04)


def test_the_tempo_goes_when_the_clock_is_lost():
    analyzer = Analyzer()
    for t, message in [(0, START), *CLOCKS]:
        analyzer.feed(message, t)
    assert analyzer.bpm == 120
    analyzer.advance(analyzer.next_deadline())
    assert analyzer.bpm is None


def test_a_note_near_a_beat_of_the_metre_is_on_it():
    clock = Clock(ignore)
    notes = [(0.015 + i / 4, on(60 + i)) for i in range(6)]
    rig = Rig(before=[Rhythm(clock, ignore)], system=clock.feed)
    rig.play([(0, START), (0, signature(6, 3)), *CLOCKS, *notes])
    assert [moment.on_beat for moment in rig.moments] == [True, False, False] * 2


def test_six_eight_has_two_beats_and_stop_ends_them():
    said = published([(0, START), (0, signature(6, 3)), *CLOCKS, (2.9, STOP)])
    assert [(beat.number, beat.bpm) for beat in said] == [(1, 80), (2, 80)] * 2


def test_there_is_a_beat_only_while_a_started_clock_runs():
    assert beats(CLOCKS, [1]) == [None]
    assert beats([(0, START), *CLOCKS], [0, 0.5, 1.75, 2, 12]) == [0, 24, 84, 0, None]
    assert beats([(0, START), *CLOCKS, (1, STOP)], [1.5]) == [None]


def test_a_note_takes_the_nearest_clock():
    assert beats([(0, START), *CLOCKS], [0.495, 1.005, 1.999]) == [24, 48, 0]


def test_doubled_clock_counts_once():
    timed = [(0, START), *CLOCKS]
    assert beats(timed + [(t + 0.001, m) for t, m in timed], [0.5, 2.5]) == [24, 24]


def test_continue_goes_on_from_the_song_position():
    assert beats([(0, (0xF2, 4, 1)), (0, CONTINUE), *CLOCKS], [0, 0.5]) == [24, 48]


def test_a_time_signature_takes_effect_at_once_or_at_the_next_bar():
    assert beats([(0, START), (0, signature(6, 3)), *CLOCKS], [1, 1.5]) == [48, 0]
    delayed = [(0, START), (0.7, signature(3, 2, kind=0x42)), *CLOCKS]
    assert beats(delayed, [1.5, 2, 3, 3.5]) == [72, 0, 48, 0]
