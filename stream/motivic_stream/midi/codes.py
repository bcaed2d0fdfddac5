"""MIDI's own numbers. A channel message's status byte is its kind plus its channel, from 0."""

NOTE_OFF, NOTE_ON, KEY_PRESSURE, CONTROLLER = 0x80, 0x90, 0xA0, 0xB0
PROGRAM, PRESSURE, BEND = 0xC0, 0xD0, 0xE0
SYSEX, TIME_CODE, ACTIVE_SENSING = 0xF0, 0xF1, 0xFE

# Controllers.
DATA_ENTRY, SUSTAIN, SOSTENUTO = 6, 64, 66
RPN_LOW, RPN_HIGH = 100, 101
PARAMETER_NUMBERS = range(98, 102)
ALL_NOTES_OFF = 123
CHANNEL_MODES = range(120, 128)
