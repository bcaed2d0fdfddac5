"""Cyclic patterns (Lartillot, section 11.3.3): one construct for any number of rounds."""

from motivic.descriptions import STRONG
from motivic.note import Description, Note

LONGEST_PERIOD = 1024
SHORTEST_REPEAT = 3
"""Fewer steps than this repeat at once too often to mean a cycle."""


def common(a: Description, b: Description) -> Description:
    return a if a == b else tuple([item for item in a if item in b])


def is_strong(step: Description) -> bool:
    return bool(step) and step[0][0] in STRONG  # the strong dimensions come first


class Cycle:
    """The model is what the last two rounds share, so it both generalises and specialises."""

    def __init__(self, notes: list[Note], period: int, start: int) -> None:
        self.period, self.start = period, start
        """`start` is the index of the first note that it describes."""
        self.length = notes[-1].index - start + 1
        self.model = [
            common(notes[i].description, notes[i - period].description) for i in range(-period, 0)
        ]
        self.state: list[Description] = []
        """The next model, as far as this round has come."""
        self._strong = any(map(is_strong, self.model))

    @property
    def rounds(self) -> int:
        return self.length // self.period

    def follow(self, note: Note, last_round: Note) -> Description:
        """Take the next note, and return what the model foresaw of it; nothing ends the cycle.

        Unlike in the paper, rhythm alone does not sustain a cycle of pitches, and neither do two
        rounds of bare contour: nearly all running figures would be one endless cycle.
        """
        foreseen = common(note.description, self.model[len(self.state)])
        if self._strong and not (is_strong(foreseen) or "contour" in dict(foreseen)):
            return ()
        self.state.append(common(note.description, last_round.description))
        if len(self.state) == self.period:
            if self._strong and not (mostly_strong(self.state) or mostly_strong(self.model)):
                self.state.pop()
                return ()
            self.model, self.state = self.state, []
        self.length += bool(foreseen)
        return foreseen

    def two_rounds(self) -> list[Description]:
        """The steps that lead up to the present phase."""
        return (self.model[len(self.state) :] + self.model[: len(self.state)]) * 2


def mostly_strong(steps: list[Description]) -> bool:
    return 2 * sum(map(is_strong, steps)) > len(steps)
