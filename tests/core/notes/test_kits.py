import pytest

from motivic.notes import NoteSettings
from tests.benchmarks.corpus import analyse
from tests.core.playing import Rig, control, on

GS_RESET = (0xF0, 0x41, 0x10, 0x42, 0x12, 0x40, 0x00, 0x7F, 0x00, 0x41, 0xF7)
GM_ON = (0xF0, 0x7E, 0x7F, 0x09, 0x01, 0xF7)


def gs(part, kit):
    return (0xF0, 0x41, 0x10, 0x42, 0x12, 0x40, 0x10 + part, 0x15, kit, 0, 0xF7)


def bank(number, channel):
    return control(0, number, channel), (0xBF + channel, 0)


@pytest.mark.parametrize(
    ("setup", "drums"),
    [
        ([gs(3, 1), gs(15, 2)], {3, 10, 16}),
        ([gs(0, 0)], set()),
        ([gs(3, 1), GM_ON], {10}),
        ([(0xF0, 0x43, 0x10, 0x4C, 0x08, 8, 0x07, 2, 0xF7)], {9, 10}),
        ([*bank(127, 2), *bank(120, 11), *bank(0, 10)], {2, 10, 11}),
        ([*bank(120, 2), *bank(0, 2), *bank(121, 10)], set()),
        ([GS_RESET, *bank(127, 2)], {10}),
    ],
)
def test_drum_parts_are_those_that_are_declared(setup, drums):
    notes = [(channel, on(20 + channel, 80, channel)) for channel in range(1, 17)]
    heard = Rig().play([(0, message) for message in setup] + notes).heard
    assert {note.channel for note in heard if note.drum} == drums


def test_a_configured_drum_channel_stays_one():
    timed = [*((0, message) for message in bank(121, 3)), (1, on(38, 80, 3))]
    assert Rig(NoteSettings(drum_channels=(3,))).play(timed).heard[0].drum


def test_the_zones_of_one_pad_make_one_ostinato_and_keep_their_keys():
    zones = [(36, 35), (42, 22), (38, 40), (51, 59)]
    pads = [zones[k % 4][k % 7 % 2] for k in range(64)]
    said = analyse([[k / 4, 0.1, pad, 90, 9] for k, pad in enumerate(pads)])
    assert [(e.phase, e.period) for e in said if e.type == "cycle"] == [
        ("started", 4),
        ("ended", 4),
    ]
    assert [e.pitch for e in said if e.type == "note"] == pads
