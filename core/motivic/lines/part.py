"""One channel's music: shares each stroke out among the melody and the voices under it."""

from operator import attrgetter

from motivic.lines.melody import Melody
from motivic.lines.settings import LineSettings
from motivic.lines.voices import Voices
from motivic.note import Note

MELODY, BASS, INNER = 0, 1, 2
STALE = 10.0
"""Seconds of silence after which what came before says nothing about what comes next."""

_pitch = attrgetter("pitch")


class Part:
    def __init__(self, settings: LineSettings, melody: Melody) -> None:
        self._split, self._max_lines = settings.split, settings.max_lines
        self._melody, self._voices = melody, Voices()
        self._last_onset = 0.0

    def is_stale(self, t: float) -> bool:
        return t - self._last_onset > STALE

    def assign(self, stroke: list[Note]) -> None:
        """Set `line` on the notes that have one: at most one note of the stroke for each line."""
        self._last_onset = now = stroke[0].onset
        notes = sorted(stroke, key=_pitch)
        split = self._split
        right_hand = notes if split is None else [note for note in notes if note.pitch >= split]
        if right_hand and (tune := self._melody.choose(right_hand, now)):
            tune.line = MELODY
            notes.remove(tune)
        else:
            tune = None
        if notes and self._max_lines > BASS:
            if (split is None or notes[0].pitch < split) and self._voices.is_bass(notes[0], now):
                notes.pop(0).line = BASS
            if (
                notes
                and self._max_lines > INNER
                and (inner := self._voices.inner(notes, tune, now))
            ):
                inner.line = INNER
