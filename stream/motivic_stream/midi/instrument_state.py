"""The keys, pedals and settings that are in force after all that an instrument has sent."""

from collections.abc import Hashable

from motivic import midi
from motivic.note import DRUM_CHANNEL
from motivic_stream.midi.messages import CHANNEL_BITS, CHANNELS, KIND_BITS

MOST_SETTINGS = 4096


class InstrumentState:
    def __init__(self) -> None:
        self._settings: dict[Hashable, list[bytes]] = {}
        """The messages that last set each thing, in the order that they came."""
        self._selected: dict[int, dict[int, bytes]] = {}
        """By status, the messages that chose the parameter which data entry sets."""
        self._keys: dict[tuple[int, int], bytes] = {}
        """The note-on of each key that is down, by channel and pitch."""

    def take(self, message: bytes) -> None:
        if len(message) < 2 + (message[0] < midi.PROGRAM):
            return
        status, number = message[:2]
        kind, channel = status & KIND_BITS, status & CHANNEL_BITS
        if kind in (midi.NOTE_ON, midi.NOTE_OFF):
            self._keys.pop((channel, number), None)
            # Many pads never send a note-off.
            if midi.is_note_on(message) and channel + 1 != DRUM_CHANNEL:
                self._keys[channel, number] = message
        elif kind == midi.SYSEX:
            self._set(message, message)
        elif kind in (midi.PROGRAM, midi.PRESSURE, midi.BEND):
            self._set(status, message)
        elif kind == midi.CONTROLLER:
            self._control(message)

    def messages(self) -> list[bytes]:
        """Those that would bring an instrument to this state."""
        return [m for group in self._settings.values() for m in group] + list(self._keys.values())

    def keys_up(self) -> list[bytes]:
        return [bytes((midi.NOTE_OFF | channel, key, 0)) for channel, key in self._keys]

    def pedals_up(self) -> list[bytes]:
        return [
            bytes((status, pedal, 0))
            for status in [midi.CONTROLLER | channel for channel in CHANNELS]
            for pedal in (midi.SUSTAIN, midi.SOSTENUTO)
            if any(
                message[2] >= midi.PEDAL_DOWN for message in self._settings.get((status, pedal), ())
            )
        ]

    def _control(self, message: bytes) -> None:
        status, number = message[:2]
        selected = self._selected.setdefault(status, {})
        if number in midi.PARAMETER_NUMBERS:
            # Registered and other parameters have a pair of controllers each.
            pair = {n: m for n, m in selected.items() if n // 2 == number // 2}
            self._selected[status] = pair | {number: message}
        elif number in (midi.DATA_ENTRY, midi.DATA_ENTRY_FINE):
            self._set((status, number, frozenset(selected.values())), *selected.values(), message)
        elif number == midi.RESET_CONTROLLERS or number not in midi.CHANNEL_MODES:
            self._set((status, number), message)
        else:
            self._keys = {
                (channel, key): note_on
                for (channel, key), note_on in self._keys.items()
                if channel != status & CHANNEL_BITS
            }

    def _set(self, what: Hashable, *messages: bytes) -> None:
        if self._settings.pop(what, None) or len(self._settings) < MOST_SETTINGS:
            self._settings[what] = list(messages)
