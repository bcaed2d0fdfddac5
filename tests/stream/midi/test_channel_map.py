"""Several instruments on one channel, in a file and live."""

import mido
import pytest

from motivic_stream.midi.channel_map import ChannelMap
from motivic_stream.midi.files import read_midi


def track(pitch=None, *, channel=0, program=None, port=None):
    """With no pitch, it has only a pedal."""
    messages = [] if port is None else [mido.MetaMessage("midi_port", port=port)]
    messages += [mido.Message("program_change", channel=channel, program=p) for p in [program] if p]
    if pitch:
        return [*messages, mido.Message("note_on", channel=channel, note=pitch)]
    return [mido.Message("control_change", channel=channel, control=64)]


def read(tmp_path, *tracks):
    mido.MidiFile(tracks=list(map(mido.MidiTrack, tracks))).save(tmp_path / "band.mid")
    return [message for _, message in read_midi(tmp_path / "band.mid")]


@pytest.mark.parametrize(
    ("tracks", "channels"),
    [
        ([track(60, program=5), track(61, program=6), track(62, channel=1)], [0, 2, 1]),
        ([track(60, port=0), track(61, port=1)], [0, 1]),
        ([track(60, program=5), track(61, program=5), track(62)], [0, 0, 0]),
        ([track(60), track(61, program=5), track(62, program=6), track(63)], [0, 0, 1, 1]),
        ([track(36, channel=9, port=0), track(38, channel=9, port=1)], [9, 9]),
        ([track(60, program=p) for p in range(1, 17)], [*range(9), *range(10, 16), 0]),
    ],
)
def test_tracks_are_one_player_unless_port_or_program_differs(tmp_path, tracks, channels):
    assert [m[0] & 15 for m in read(tmp_path, *tracks) if m[0] >> 4 == 9] == channels


def test_a_track_of_controllers_serves_all_who_shared_its_channel(tmp_path):
    messages = read(tmp_path, track(), track(60, program=5), track(61, program=6))
    assert [m[0] for m in messages if m[0] >> 4 == 0xB] == [0xB0, 0xB1]


def test_a_second_keyboard_takes_its_pedal_along_and_a_pedal_unit_stays():
    channels, pedal = ChannelMap(), b"\xb0\x40\x7f"
    assert channels.route("left", b"\x90\x3c\x50") == [b"\x90\x3c\x50"]
    assert channels.route("right", pedal) == [pedal]
    moved = [b"\xb0\x40\x00", b"\xb1\x40\x7f", b"\x91\x3c\x50"]
    assert channels.route("right", b"\x90\x3c\x50") == moved
    assert channels.route("right", b"\x80\x3c\x00") == [b"\x81\x3c\x00"]
    assert channels.route("pedals", pedal) == [pedal]


def test_a_newcomer_does_not_lift_the_first_players_pedal():
    channels, pedal, note = ChannelMap(), b"\xb0\x40\x7f", b"\x90\x3c\x50"
    for port, message in (("left", note), ("left", pedal), ("right", pedal)):
        channels.route(port, message)
    assert channels.route("right", note) == [b"\xb1\x40\x7f", b"\x91\x3c\x50"]
