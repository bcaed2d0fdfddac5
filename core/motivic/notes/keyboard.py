"""Keeps track of keys, pedals and bends, and says when each note begins and stops sounding.

A note settles `double_trigger` seconds after its onset. Until then its key's note-ons and
note-offs are only counted, and it ends if they balance. That one rule absorbs bouncing pads,
messages that arrive twice, and a note-off that comes just after the next stroke of its key.
"""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from motivic.note import LONGEST_HOLD, Note
from motivic.notes.channels import Channels
from motivic.notes.settings import NoteSettings

PAD_SECONDS = 8.0
"""Many pads never send a note-off."""


@dataclass(slots=True, eq=False)
class _Key:
    note: Note
    number: int
    channel: int
    """Those that it came with. A bend changes the note's pitch, and a zone its channel."""
    due: float
    """When to look at it again."""
    presses: int = 1
    """Note-ons not yet answered by a note-off."""
    overlap_ends: float = -math.inf
    """Until then, a first note-off belongs to the key's previous note."""
    caught: bool = False
    """By the sostenuto pedal."""


class Keyboard:
    def __init__(
        self,
        settings: NoteSettings,
        channels: Channels,
        struck: Callable[[Note], None],
        released: Callable[[Note], None],
        dropped: Counter[str],
    ) -> None:
        self.deadline = math.inf
        self.notes_read = 0
        self.last_onset: float | None = None
        self._settling, self._longest = settings.double_trigger, settings.longest_note
        self._struck, self._released, self._dropped = struck, released, dropped
        self._zones, self._kits, self._bends = channels.zones, channels.kits, channels.bends
        self._sounding: list[dict[int, _Key]] = [{} for _ in self._zones.players]
        """By player and number, the oldest first."""
        self._sustain: set[int] = set()
        self._sostenuto: set[int] = set()

    def press(self, channel: int, number: int, velocity: int, t: float) -> None:
        self.notes_read += 1
        self.last_onset = t
        player = self._zones.players[channel]
        keys, drum = self._sounding[player], player in self._kits.channels
        key = _Key(Note(t, number, velocity, player, drum), number, channel, t + self._longest)
        if drum:
            key.due = t + PAD_SECONDS
        if old := keys.get(number):
            if t < old.note.onset + self._settling:
                self._bounce(old, channel, velocity)
                return
            if old.presses and old.channel == channel:
                key.presses, key.note.restruck = 2, True
                if not drum and (held := t - old.note.onset) < LONGEST_HOLD:
                    key.overlap_ends = t + held
            self._end(old, t)
        keys[number] = key
        if key.due < self.deadline:
            self.deadline = key.due
        self._struck(key.note)

    def lift(self, channel: int, number: int, t: float) -> None:
        key = self._sounding[self._zones.players[channel]].get(number)
        if key is None or not key.presses or key.channel != channel:
            self._dropped["stray_note_off"] += 1
        elif t < (settles := key.note.onset + self._settling):
            key.presses -= 1
            if not key.presses:
                key.note.key_up = t
                key.due, self.deadline = settles, min(self.deadline, settles)
        elif key.presses > 1 and t < key.overlap_ends:
            key.presses = 1
        else:
            self._lift(key, t)

    def lift_all(self, channel: int, t: float, *, damp: bool) -> None:
        player = self._zones.players[channel]
        for key in list(self._sounding[player].values()):
            if channel in (player, key.channel):
                if damp:
                    self._end(key, t)
                elif key.presses:
                    self._lift(key, t)

    def sustain(self, channel: int, down: bool, t: float) -> None:
        player = self._zones.players[channel]
        if down:
            self._sustain.add(player)
        elif player in self._sustain:
            self._sustain.remove(player)
            self._damp_all(player, t)

    def sostenuto(self, channel: int, down: bool, t: float) -> None:
        player = self._zones.players[channel]
        if down != (player in self._sostenuto):
            self._sostenuto ^= {player}
            for key in self._sounding[player].values():
                key.caught = down and key.presses > 0
            self._damp_all(player, t)

    def bend(self, channel: int, value: int, t: float) -> None:
        bend = self._bends[channel]
        bend.move(value, t, mpe=self._zones.is_member(channel))
        self.deadline = min(self.deadline, bend.deadline)

    def fire(self, t: float) -> None:
        for channel, bend in enumerate(self._bends):
            if bend.deadline <= t:
                self._slur(channel, *bend.settle())
        self.deadline = min([bend.deadline for bend in self._bends])
        for key in [key for keys in self._sounding for key in keys.values()]:
            if key.due <= t:
                self._attend(key, t)
            if key.note.end is None:
                self.deadline = min(self.deadline, key.due)

    def release_all(self, t: float) -> None:
        """End every note, and lift the pedals."""
        for keys in self._sounding:
            for key in list(keys.values()):
                self._end(key, t)
        self._sustain.clear()
        self._sostenuto.clear()
        self.fire(t)

    def _attend(self, key: _Key, t: float) -> None:
        note = key.note
        key.due = note.onset + self._longest
        if key.presses and note.drum:
            self._lift(key, t)
        elif not key.presses:
            self._damp(key, t)
        if note.end is None and key.due <= t:
            # The analysis goes on without it, but no release is told until there is one.
            self._dropped["stuck_note"] += key.presses > 0
            note.key_up, note.end, key.due = note.held_until(t), t, math.inf

    def _bounce(self, key: _Key, channel: int, velocity: int) -> None:
        self._dropped["double_trigger"] += 1
        key.note.velocity = max(key.note.velocity, velocity)  # The first may have been a ghost.
        if not key.presses:
            key.channel, key.note.key_up = channel, None
            key.due = key.note.onset + (PAD_SECONDS if key.note.drum else self._longest)
        if key.channel == channel:
            key.presses += 1

    def _slur(self, channel: int, semitones: int, t: float) -> None:
        """A lone key that is bent to another pitch plays a new note."""
        t = max(t, self.last_onset or 0.0)  # Another may have been struck while the bend settled.
        keys = self._sounding[self._zones.players[channel]].values()
        match [key for key in keys if key.presses and key.channel == channel]:
            case [key] if key.note.onset + self._settling <= t and not key.note.drum:
                old, pitch = key.note, key.number + semitones
                if pitch != old.pitch and 0 <= pitch < 128:
                    old.key_up = old.end = t
                    self._released(old)
                    key.note = Note(t, pitch, old.velocity, old.channel)
                    key.due, self.last_onset = t + self._longest, t
                    self._struck(key.note)

    def _lift(self, key: _Key, t: float) -> None:
        key.presses, key.note.key_up = 0, t
        self._damp(key, t)

    def _damp_all(self, player: int, t: float) -> None:
        for key in list(self._sounding[player].values()):
            if not key.presses and t >= key.note.onset + self._settling:
                self._damp(key, t)

    def _damp(self, key: _Key, t: float) -> None:
        """End a note whose key is up, unless a pedal holds it."""
        if key.note.drum or not (key.caught or key.note.channel in self._sustain):
            self._end(key, t)

    def _end(self, key: _Key, t: float) -> None:
        note = key.note
        del self._sounding[note.channel][key.number]
        note.key_up, note.end = note.held_until(t), t
        self._released(note)
