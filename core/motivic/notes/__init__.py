"""Messages become notes."""

import math
from collections import Counter
from collections.abc import Callable, Sequence

from motivic.note import Note
from motivic.settings import Settings


class NoteSettings(Settings, frozen=True):
    pass


class Keyboard:
    def __init__(
        self,
        settings: NoteSettings,
        struck: Callable[[Note], None],
        released: Callable[[Note, float], None],
        dropped: Counter[str],
    ) -> None:
        self.deadline = math.inf
        self.notes_read = 0
        self.last_onset: float | None = None
        self._struck, self._released = struck, released
        self._down: dict[tuple[int, int], Note] = {}

    def feed(self, message: Sequence[int], t: float) -> None:
        if len(message) != 3 or message[0] >> 4 not in (8, 9):
            return
        status, pitch, velocity = message
        channel = (status & 15) + 1
        if note := self._down.pop((channel, pitch), None):
            note.key_up = note.end = t
            self._released(note, t)
        if status >> 4 == 9 and velocity:
            self.notes_read += 1
            self.last_onset = t
            note = self._down[channel, pitch] = Note(t, pitch, velocity, channel, channel == 10)
            self._struck(note)

    def fire(self, t: float) -> None:
        pass

    def release_all(self, t: float) -> None:
        for channel, pitch in list(self._down):
            self.feed((0x7F + channel, pitch, 0), t)
