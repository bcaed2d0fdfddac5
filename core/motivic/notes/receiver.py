"""Decodes MIDI messages, for the keyboard and for what each channel is set to."""

from collections import Counter
from collections.abc import Callable, Sequence

from motivic.notes import parameters
from motivic.notes.channels import Channels
from motivic.notes.keyboard import Keyboard

NOTE_OFF, NOTE_ON, CONTROL, PROGRAM, BEND, SYSTEM = 0x8, 0x9, 0xB, 0xC, 0xE, 0xF
SYSEX, SYSTEM_RESET = 0xF0, 0xFF
BANK, SUSTAIN, SOSTENUTO = 0, 64, 66
ALL_SOUND_OFF, RESET_CONTROLLERS, ALL_NOTES_OFF = 120, 121, 123
PEDAL_DOWN = 64
"""The MIDI standard's threshold. Movement that does not cross it changes nothing."""


class Receiver:
    def __init__(
        self,
        keyboard: Keyboard,
        channels: Channels,
        system: Callable[[Sequence[int], float], None],
        dropped: Counter[str],
    ) -> None:
        self._keyboard, self._channels, self._kits = keyboard, channels, channels.kits
        self._system, self._dropped = system, dropped
        self._parameters = parameters.Parameters()

    def feed(self, message: Sequence[int], t: float) -> None:
        """Take one whole message. Timers that are due must have been fired."""
        kind = message[0] >> 4 if message else 0
        if kind in (NOTE_ON, NOTE_OFF, CONTROL, BEND):
            if len(message) != 3 or (message[1] | message[2]) >> 7:
                self._dropped["malformed_message"] += 1
                return
            status, number, value = message
            channel = (status & 15) + 1
            if kind == CONTROL:
                self._control(channel, number, value, t)
            elif kind == BEND:
                self._keyboard.bend(channel, number | value << 7, t)
            elif kind == NOTE_ON and value:
                self._keyboard.press(channel, number, value, t)
            else:
                self._keyboard.lift(channel, number, t)
        elif kind == PROGRAM:
            self._kits.change_program((message[0] & 15) + 1)
        elif kind == SYSTEM:
            if message[0] == SYSTEM_RESET:
                self._keyboard.release_all(t)
                return
            if message[0] == SYSEX:
                self._kits.take_sysex(message)
            self._system(message, t)
        elif not NOTE_OFF < kind < SYSTEM:
            self._dropped["malformed_message"] += 1

    def _control(self, channel: int, controller: int, value: int, t: float) -> None:
        keyboard = self._keyboard
        if controller == SUSTAIN:
            keyboard.sustain(channel, value >= PEDAL_DOWN, t)
        elif controller == SOSTENUTO:
            keyboard.sostenuto(channel, value >= PEDAL_DOWN, t)
        elif controller == BANK:
            self._kits.select_bank(channel, value)
        elif controller == RESET_CONTROLLERS:
            keyboard.sustain(channel, False, t)
            keyboard.sostenuto(channel, False, t)
        elif controller == ALL_SOUND_OFF or controller >= ALL_NOTES_OFF:
            # All Notes Off, and the mode changes, lift keys but not pedals.
            keyboard.lift_all(channel, t, damp=controller == ALL_SOUND_OFF)
        elif controller in parameters.CONTROLLERS:
            match self._parameters.control(channel, controller, value):
                case parameters.BEND_RANGE:
                    self._channels.set_bend_range(channel, value)
                case parameters.MPE_ZONE if self._channels.zones.configure(channel, value):
                    keyboard.release_all(t)
