"""Lines are cut into segments and phrases."""

import math

from motivic.events import Emit
from motivic.note import Note
from motivic.settings import Settings


class PhraseSettings(Settings, frozen=True):
    sensitivity: float = 0.5


class Phrases:
    def __init__(self, settings: PhraseSettings, emit: Emit) -> None:
        self.deadline = math.inf
        self.sensitivity = settings.sensitivity

    def hear(self, note: Note, t: float) -> None:
        """Take the next note of any line, and fill in its boundary fields."""

    def fire(self, t: float) -> None:
        pass

    def finish(self, t: float) -> None:
        """Publish the revisions that still wait for hindsight."""

    def progress(self, channel: int, t: float) -> float:
        """How far the channel's melody is through its phrase, from 0 to 1."""
        return 0.0
