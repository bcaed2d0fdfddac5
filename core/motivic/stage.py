"""The one interface of the analysis's stages."""

import math

from motivic.commands import Command
from motivic.moment import Moment
from motivic.note import Note


class Stage:
    """A stage overrides what it needs. Its events go to the `emit` that it is given."""

    deadline = math.inf
    """When `fire` is due; infinity while nothing is."""

    def strike(self, note: Note) -> None:
        """A key has gone down. Its moment follows when the chord window closes."""

    def hear(self, moment: Moment) -> None:
        """Take the next moment, with all that the earlier stages have written in it."""

    def fire(self, t: float) -> None:
        """Act on the deadline, and move it."""

    def obey(self, command: Command, t: float) -> None:
        """Carry out the command, if it is for this stage. Raises ValueError if it cannot."""

    def close(self, t: float) -> None:
        """The music is over, or is to be forgotten: end all that is under way."""


class AbsenceStage(Stage):
    """Its timer waits for the player to go away, and so does not fire when the input ends."""
