"""MIDI's own numbers. A channel message's status byte is its kind plus its channel, from 0."""

from collections.abc import Sequence

# Kinds of channel message.
NOTE_OFF = 0x80
NOTE_ON = 0x90
KEY_PRESSURE = 0xA0
CONTROLLER = 0xB0
PROGRAM = 0xC0
PRESSURE = 0xD0
BEND = 0xE0

# System messages.
SYSEX = 0xF0
TIME_CODE = 0xF1
SONG_POSITION = 0xF2
END_OF_SYSEX = 0xF7
CLOCK = 0xF8
START = 0xFA
CONTINUE = 0xFB
STOP = 0xFC
ACTIVE_SENSING = 0xFE
SYSTEM_RESET = 0xFF

# Controllers.
BANK = 0
DATA_ENTRY = 6
DATA_ENTRY_FINE = 38
SUSTAIN = 64
SOSTENUTO = 66
NRPN_FINE = 98
NRPN_COARSE = 99
RPN_FINE = 100
RPN_COARSE = 101
ALL_SOUND_OFF = 120
RESET_CONTROLLERS = 121
ALL_NOTES_OFF = 123
PARAMETER_NUMBERS = range(NRPN_FINE, RPN_COARSE + 1)
CHANNEL_MODES = range(ALL_SOUND_OFF, 128)

PEDAL_DOWN = 64
"""The value from which a pedal is down."""
CLOCKS_PER_CROTCHET = 24


def is_note_on(message: Sequence[int]) -> bool:
    """One with a velocity of 0 is a note-off."""
    return message[0] & 0xF0 == NOTE_ON and len(message) == 3 and message[2] > 0
