from tests.core.playing import Rig, on

START, CONTINUE, STOP = (0xFA,), (0xFB,), (0xFC,)
CLOCKS = [(i / 48, (0xF8,)) for i in range(480)]


def signature(beats, power, kind=2):
    return (0xF0, 0x7F, 0x7F, 3, kind, 4, beats, power, 24, 8, 0xF7)


def beats(timed, onsets):
    notes = [(t, on(60 + i)) for i, t in enumerate(onsets)]
    return [note.beat for note in Rig().play(timed + notes).heard]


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
