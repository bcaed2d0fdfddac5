"""Keeps track of keys and pedals, and says when each note begins and stops sounding.

A note settles `double_trigger` seconds after its onset. Until then its key's note-ons and
note-offs are only counted, and it ends if they balance. That one rule absorbs bouncing pads,
messages that arrive twice, and a note-off that comes just after the next stroke of its key.
"""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from motivic.note import Note
from motivic.notes import zones
from motivic.notes.settings import NoteSettings

NOTE_OFF, NOTE_ON, CONTROL, SYSTEM = 0x8, 0x9, 0xB, 0xF
SYSTEM_RESET = 0xFF
SUSTAIN, SOSTENUTO, ALL_SOUND_OFF, RESET_CONTROLLERS, ALL_NOTES_OFF = 64, 66, 120, 121, 123
PEDAL_DOWN = 64
"""The MIDI standard's threshold. Movement that does not cross it changes nothing."""


@dataclass(slots=True, eq=False)
class _Key:
    note: Note
    channel: int
    """The one that it came on, which in an MPE zone is not the note's."""
    presses: int
    """Note-ons not yet answered by a note-off."""
    caught: bool = False
    """By the sostenuto pedal."""


class Keyboard:
    def __init__(
        self,
        settings: NoteSettings,
        struck: Callable[[Note], None],
        released: Callable[[Note], None],
        system: Callable[[Sequence[int], float], None],
        dropped: Counter[str],
    ) -> None:
        self.deadline = math.inf
        self.notes_read = 0
        self.last_onset: float | None = None
        self._settling, self._longest = settings.double_trigger, settings.longest_note
        self._struck, self._released, self._dropped = struck, released, dropped
        self._zones, self._system = zones.Zones(settings), system
        self._sounding: list[dict[int, _Key]] = [{} for _ in self._zones.players]
        """By channel and pitch, the oldest first."""
        self._unsettled: dict[_Key, None] = {}
        """Keys that came up before their notes had settled."""
        self._sustain: set[int] = set()
        self._sostenuto: set[int] = set()

    def feed(self, message: Sequence[int], t: float) -> None:
        """Take one whole message. Timers that are due must have been fired."""
        kind = message[0] >> 4 if message else 0
        if kind in (NOTE_ON, NOTE_OFF, CONTROL):
            if len(message) != 3 or (message[1] | message[2]) >> 7:
                self._dropped["malformed_message"] += 1
                return
            status, number, value = message
            if kind == CONTROL:
                self._control((status & 15) + 1, number, value, t)
            elif kind == NOTE_ON and value:
                self._note_on((status & 15) + 1, number, value, t)
            else:
                self._note_off((status & 15) + 1, number, t)
        elif kind == SYSTEM:
            if message[0] == SYSTEM_RESET:
                self.release_all(t)
            else:
                self._system(message, t)
        elif not NOTE_OFF < kind < SYSTEM:
            self._dropped["malformed_message"] += 1

    def fire(self, t: float) -> None:
        """End the notes that have settled with their keys up, and those that are too long."""
        deadline = math.inf
        for key in list(self._unsettled):
            if (settles := key.note.onset + self._settling) > t:
                deadline = min(deadline, settles)
            else:
                del self._unsettled[key]
                self._damp(key, t)
        for keys in self._sounding:
            while keys:
                key = next(iter(keys.values()))
                if (expires := key.note.onset + self._longest) > t:
                    deadline = min(deadline, expires)
                    break
                if key.presses and not key.note.drum:  # Many pads never send a note-off.
                    self._dropped["stuck_note"] += 1
                self._end(key, t)
        self.deadline = deadline

    def release_all(self, t: float) -> None:
        """End every note, and lift the pedals."""
        for keys in self._sounding:
            for key in list(keys.values()):
                self._end(key, t)
        self._sustain.clear()
        self._sostenuto.clear()
        self.deadline = math.inf

    def _note_on(self, channel: int, pitch: int, velocity: int, t: float) -> None:
        self.notes_read += 1
        self.last_onset = t
        player, presses = self._zones.players[channel], 1
        keys = self._sounding[player]
        if key := keys.get(pitch):
            if t < key.note.onset + self._settling:
                self._bounce(key, channel)
                return
            if key.presses and key.channel == channel:
                presses = 2
            self._end(key, t)
        note = Note(t, pitch, velocity, player, player in self._zones.drums)
        keys[pitch] = _Key(note, channel, presses)
        if self.deadline == math.inf:
            self.deadline = t + self._longest
        self._struck(note)

    def _bounce(self, key: _Key, channel: int) -> None:
        self._dropped["double_trigger"] += 1
        if not key.presses:
            key.channel, key.note.key_up = channel, None
            self._unsettled.pop(key, None)
        if key.channel == channel:
            key.presses += 1

    def _note_off(self, channel: int, pitch: int, t: float) -> None:
        key = self._sounding[self._zones.players[channel]].get(pitch)
        if key is None or not key.presses or key.channel != channel:
            self._dropped["stray_note_off"] += 1
        elif t >= (settles := key.note.onset + self._settling):
            key.presses, key.note.key_up = 0, t
            self._damp(key, t)
        else:
            key.presses -= 1
            if not key.presses:
                key.note.key_up = t
                self._unsettled[key] = None
                self.deadline = min(self.deadline, settles)

    def _control(self, channel: int, controller: int, value: int, t: float) -> None:
        player = self._zones.players[channel]
        if controller == SUSTAIN:
            if value >= PEDAL_DOWN:
                self._sustain.add(player)
            elif player in self._sustain:
                self._sustain.remove(player)
                self._damp_all(player, t)
        elif controller == SOSTENUTO:
            self._move_sostenuto(player, value >= PEDAL_DOWN, t)
        elif controller == RESET_CONTROLLERS:
            self._control(channel, SUSTAIN, 0, t)
            self._control(channel, SOSTENUTO, 0, t)
        elif controller == ALL_SOUND_OFF or controller >= ALL_NOTES_OFF:
            for key in list(self._sounding[player].values()):
                if channel not in (player, key.channel):
                    continue
                if controller == ALL_SOUND_OFF:
                    self._end(key, t)
                elif key.presses:  # All Notes Off, and the mode changes, lift keys but not pedals.
                    key.presses, key.note.key_up = 0, t
                    self._damp(key, t)
        elif controller in zones.CONTROLLERS and self._zones.control(channel, controller, value):
            self.release_all(t)

    def _move_sostenuto(self, player: int, down: bool, t: float) -> None:
        if down != (player in self._sostenuto):
            self._sostenuto ^= {player}
            for key in self._sounding[player].values():
                key.caught = down and key.presses > 0
            self._damp_all(player, t)

    def _damp_all(self, player: int, t: float) -> None:
        for key in list(self._sounding[player].values()):
            if not key.presses and key not in self._unsettled:
                self._damp(key, t)

    def _damp(self, key: _Key, t: float) -> None:
        """End a note whose key is up, unless a pedal holds it."""
        if key.note.drum or not (key.caught or key.note.channel in self._sustain):
            self._end(key, t)

    def _end(self, key: _Key, t: float) -> None:
        note = key.note
        del self._sounding[note.channel][note.pitch]
        if self._unsettled:
            self._unsettled.pop(key, None)
        if note.key_up is None:
            note.key_up = t
        note.end = t
        self._released(note)
