"""Decodes MIDI messages, for the keyboard and for what each channel is set to."""

from collections import Counter
from collections.abc import Callable, Sequence

from motivic import midi
from motivic.notes import parameters
from motivic.notes.channels import Channels
from motivic.notes.keyboard import Keyboard

_THREE_BYTES = frozenset([midi.NOTE_ON, midi.NOTE_OFF, midi.CONTROLLER, midi.BEND])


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
        kind = message[0] & 0xF0 if message else 0
        if kind in _THREE_BYTES:
            if len(message) != 3 or (message[1] | message[2]) >> 7:
                self._dropped["malformed_message"] += 1
                return
            status, number, value = message
            channel = (status & 15) + 1
            if kind == midi.CONTROLLER:
                self._control(channel, number, value, t)
            elif kind == midi.BEND:
                self._keyboard.bend(channel, number | value << 7, t)
            elif kind == midi.NOTE_ON and value:
                self._keyboard.press(channel, number, value, t)
            else:
                self._keyboard.lift(channel, number, t)
        elif kind == midi.PROGRAM:
            self._kits.change_program((message[0] & 15) + 1)
        elif kind == midi.SYSEX:  # or any other system message
            if message[0] == midi.SYSTEM_RESET:
                self._keyboard.release_all(t)
                return
            if message[0] == midi.SYSEX:
                self._kits.take_sysex(message)
            self._system(message, t)
        elif kind < midi.NOTE_OFF:
            self._dropped["malformed_message"] += 1

    def _control(self, channel: int, controller: int, value: int, t: float) -> None:
        keyboard = self._keyboard
        if controller == midi.SUSTAIN:
            keyboard.sustain(channel, value >= midi.PEDAL_DOWN, t)
        elif controller == midi.SOSTENUTO:
            keyboard.sostenuto(channel, value >= midi.PEDAL_DOWN, t)
        elif controller == midi.BANK:
            self._kits.select_bank(channel, value)
        elif controller == midi.RESET_CONTROLLERS:
            keyboard.sustain(channel, False, t)
            keyboard.sostenuto(channel, False, t)
        elif controller == midi.ALL_SOUND_OFF or controller >= midi.ALL_NOTES_OFF:
            # All Notes Off, and the mode changes, lift keys but not pedals.
            keyboard.lift_all(channel, t, damp=controller == midi.ALL_SOUND_OFF)
        elif controller in parameters.CONTROLLERS:
            match self._parameters.control(channel, controller, value):
                case parameters.BEND_RANGE:
                    self._channels.set_bend_range(channel, value)
                case parameters.MPE_ZONE if self._channels.zones.configure(channel, value):
                    keyboard.release_all(t)
