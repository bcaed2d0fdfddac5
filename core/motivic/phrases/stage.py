"""The analyzer's phrase stage: hands each note to its line, and runs the lines' timers."""

import math
from collections.abc import Callable
from typing import Annotated

from msgspec import Meta

from motivic.commands import Command, Sensitivity
from motivic.events import Emit
from motivic.moment import Moment
from motivic.note import Note
from motivic.phrases.accompanied import TextureJudge
from motivic.phrases.context import LIKELY_CHANCE
from motivic.phrases.models import Models, shipped
from motivic.phrases.tracker import LineTracker
from motivic.settings import Settings
from motivic.stage import Stage

FRESH_START_SECONDS = 12.0
"""After this long without a note, a line starts anew, as for another piece."""
ODDS_RANGE = 20.0
"""By default a likely note opens a phrase. Either end of the sensitivity's scale moves that
threshold's odds by this factor."""


class PhraseSettings(Settings, frozen=True):
    sensitivity: Annotated[float, Meta(ge=0, le=1)] = 0.5
    """Higher gives more phrases."""


def threshold_for(sensitivity: float) -> float:
    """The probability from which a note opens a phrase."""
    if not 0 <= sensitivity <= 1:
        raise ValueError(f"the sensitivity must be from 0 to 1, not {sensitivity}")
    odds = LIKELY_CHANCE / (1 - LIKELY_CHANCE) * math.pow(ODDS_RANGE, 1 - 2 * sensitivity)
    return odds / (1 + odds)


class Phrases(Stage):
    def __init__(
        self,
        settings: PhraseSettings,
        emit: Emit,
        section_is_due: Callable[[float], bool] = lambda onset: False,
        models: Models | None = None,
    ) -> None:
        """Training passes `models`, to see what they are asked and answer in their place."""
        self._section_is_due = section_is_due
        self._threshold = threshold_for(settings.sensitivity)
        self._emit, self._models = emit, models or shipped()
        self._lines: dict[tuple[int, int | None], LineTracker] = {}
        self._melodies: dict[int, LineTracker] = {}
        self._textures: dict[int, TextureJudge] = {}

    def strike(self, note: Note, t: float) -> None:
        if tracker := self._melodies.get(note.channel):
            tracker.strike(note)

    def hear(self, moment: Moment) -> None:
        texture = self._texture(moment)
        for note in moment.voices:
            key = note.channel, note.line
            tracker = self._lines.get(key)
            if tracker and _continues(tracker.last, note):
                tracker.hear(note, moment.t, texture, self._threshold)
            else:
                tracker = self._lines[key] = LineTracker(note, moment.t, self._emit, self._models)
            moment.boundaries[note] = tracker.chance
            if note.line == 0:
                self._melodies[note.channel] = tracker
                self._schedule()

    def obey(self, command: Command, t: float) -> None:
        if isinstance(command, Sensitivity):
            self._threshold = threshold_for(command.value)

    def fire(self, t: float) -> None:
        for tracker in self._melodies.values():
            if tracker.deadline <= t:
                tracker.fire(t, self._threshold)
        self._schedule()

    def close(self, t: float) -> None:
        """Publish the revisions that still wait for hindsight."""
        for tracker in self._melodies.values():
            tracker.settle(t, self._threshold)

    def progress(self, channel: int, t: float) -> float:
        """How far the channel's melody is through its phrase, from 0 to 1."""
        tracker = self._melodies.get(channel)
        return tracker.progress(t) if tracker else 0.0

    def _texture(self, moment: Moment) -> TextureJudge | None:
        first = moment.notes[0]
        if not moment.accompanied:
            self._textures.pop(first.channel, None)
            return None
        if first.channel not in self._textures:
            self._textures[first.channel] = TextureJudge(first)
        texture = self._textures[first.channel]
        texture.hear(moment, self._section_is_due(first.onset))
        return texture

    def _schedule(self) -> None:
        self.deadline = math.inf
        for tracker in self._melodies.values():
            if (deadline := tracker.deadline) < self.deadline:
                self.deadline = deadline


def _continues(last: Note, note: Note) -> bool:
    return note.onset - last.onset < FRESH_START_SECONDS and note.drum == last.drum
