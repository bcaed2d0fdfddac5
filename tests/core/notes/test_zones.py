import pytest

from motivic.notes import NoteSettings
from tests.core.playing import Rig, control, off, on


def configuration(master, members):
    return [(0, control(n, value, master)) for n, value in ((101, 0), (100, 6), (6, members))]


def one_note_on_each(channels):
    timed = [(1 + i, on(60 + i, 80, channel)) for i, channel in enumerate(channels)]
    return timed + [(t + 0.9, off(m[1], m[0] - 0x8F)) for t, m in timed]


@pytest.mark.parametrize(("master", "zone"), [(1, "lower"), (16, "upper")])
def test_a_melody_spread_over_a_zone_is_one_line_on_its_master(master, zone):
    melody = one_note_on_each(range(2, 16))
    announced = Rig().play(configuration(master, 15) + melody)
    assert announced.events == Rig(NoteSettings(mpe=zone)).play(melody).events
    assert {(n.channel, n.line, n.drum) for n in announced.heard} == {(master, 0, False)}


def test_the_newer_zone_takes_the_channels_that_both_want():
    timed = configuration(1, 10) + configuration(16, 7) + one_note_on_each([2, 8, 9, 15])
    assert [note.channel for note in Rig().play(timed).heard] == [1, 1, 16, 16]


def test_a_zone_can_be_turned_off_and_other_parameters_leave_it_alone():
    melody = one_note_on_each([2, 10])
    stage = Rig().play(configuration(1, 15) + configuration(1, 0) + melody)
    assert [(note.channel, note.drum) for note in stage.heard] == [(2, False), (10, True)]
    bend_range = [(0, control(100, 0)), (0, control(6, 0))]
    stage = Rig().play(configuration(1, 15) + bend_range + melody)
    assert [note.channel for note in stage.heard] == [1, 1]


def test_the_masters_pedal_holds_the_zone_and_a_member_ends_only_its_own_note():
    timed = [(0, on(60, 80, 2)), (1, on(60, 80, 3)), (1.5, off(60, 2)), (1.6, control(123, 0, 4))]
    timed += [(2, control(64, 127)), (2.5, off(60, 3)), (3, control(64, 0))]
    heard = Rig(NoteSettings(mpe="lower")).play(timed).heard
    assert [(note.key_up, note.end) for note in heard] == [(1, 1), (2.5, 3)]
