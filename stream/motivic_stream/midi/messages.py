"""The shape of a MIDI message. The numbers themselves are in `motivic.midi`."""

from collections.abc import Sequence

from motivic import midi

CHANNELS = range(16)
KIND_BITS, CHANNEL_BITS = 0xF0, 0x0F
"""Of a channel message's status byte."""
SONG_SELECT = 0xF3
DATA_BYTES = (
    dict.fromkeys(range(midi.NOTE_OFF, midi.SYSEX), 2)
    | dict.fromkeys(range(midi.PROGRAM, midi.BEND), 1)
    | dict.fromkeys(range(midi.SYSEX + 1, midi.SYSTEM_RESET + 1), 0)
    | {midi.TIME_CODE: 1, midi.SONG_POSITION: 2, SONG_SELECT: 1}
)
"""How many follow each status but SYSEX."""


def on_channel(channel: int, message: Sequence[int]) -> bytes:
    return bytes((message[0] & KIND_BITS | channel, *message[1:]))


def is_whole(message: bytes) -> bool:
    """Whether it is one channel or system exclusive message, with nothing missing or to spare."""
    if len(message) < 2 or not midi.NOTE_OFF <= message[0] <= midi.SYSEX:
        return False
    if message[0] == midi.SYSEX:
        return message[-1] == midi.END_OF_SYSEX and message[1:-1].isascii()
    return len(message) == 1 + DATA_BYTES[message[0]] and message[1:].isascii()
