"""The stage that says when someone has begun to play, and when they have left."""

import math

from motivic import events
from motivic.moment import Moment
from motivic.note import Note
from motivic.stage import AbsenceStage


class Presence(AbsenceStage):
    def __init__(self, seconds: float, emit: events.Emit) -> None:
        """The player has left after so many `seconds` with no note."""
        self.present = False
        self._seconds, self._emit = seconds, emit
        self._latest: list[Note] = []

    def hear(self, moment: Moment) -> None:
        self._latest, self.deadline = moment.notes, moment.t + self._seconds
        self._say(True, moment.t)

    def fire(self, t: float) -> None:
        if any(note.key_up is None for note in self._latest):
            self.deadline = t + self._seconds
        else:
            self.leave(t)

    def leave(self, t: float) -> None:
        self.deadline = math.inf
        self._say(False, t)

    def _say(self, present: bool, t: float) -> None:
        if present != self.present:
            self.present = present
            self._emit(events.Presence(t=t, present=present))
