"""One channel's music: shares each stroke out among the melody and the voices under it."""

from operator import attrgetter

from motivic.lines.melody import Melody, Rater
from motivic.lines.settings import LineSettings
from motivic.lines.voices import Bass, InnerVoice
from motivic.moment import SAME_ONSET
from motivic.note import Note

MELODY, BASS, INNER = 0, 1, 2
STALE_SECONDS = 10.0
"""After this much silence, what came before says nothing about what comes next."""

_pitch = attrgetter("pitch")


class Part:
    def __init__(self, settings: LineSettings, rate: Rater) -> None:
        self._split, self._max_lines = settings.split, settings.max_lines
        self.melody, self._bass, self._inner = Melody(rate), Bass(), InnerVoice()
        self._last_onset = 0.0

    def is_stale(self, t: float) -> bool:
        return t - self._last_onset > STALE_SECONDS

    def assign(self, stroke: list[Note]) -> None:
        """Set `line` on the notes that have one: at most one note of the stroke for each line."""
        self._last_onset = now = stroke[0].onset
        notes = sorted(stroke, key=_pitch)
        split = self._split
        right_hand = notes if split is None else [note for note in notes if note.pitch >= split]
        rolled_down = notes[-1].roll < 0  # The top of this chord came earlier, and had the melody.
        if -SAME_ONSET < notes[-1].roll < 0:
            self.melody.texture.hear_rest_of_chord()
        tune = self.melody.choose(right_hand, now) if right_hand and not rolled_down else None
        if tune:
            tune.line = MELODY
            notes.remove(tune)
        if not notes or self._max_lines <= BASS:
            return
        if (split is None or notes[0].pitch < split) and self._bass.takes(notes[0], now):
            notes.pop(0).line = BASS
        if notes and self._max_lines > INNER and self._inner.takes(notes[-1], tune):
            notes[-1].line = INNER
