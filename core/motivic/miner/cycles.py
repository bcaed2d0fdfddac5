"""Cyclic patterns (Lartillot, section 11.3.3): one construct for any number of rounds.

In A B C A B C, the last note ends a construct ABC whose other occurrence ends three notes back,
just where this one began. That makes a cycle of period 3, which goes on through A B C A B, and ends
at a D. It stands for ABCABC, ABCABCABC and so on, each of which would be a closed pattern.
"""

from motivic.descriptions import STRONG
from motivic.miner.constructs import Constructs
from motivic.note import Description, Note

LONGEST_PERIOD_NOTES = 1024
FEWEST_REPEATED_STEPS = 3
"""Fewer steps than this repeat at once too often to mean a cycle."""


def common(a: Description, b: Description) -> Description:
    return a if a == b else tuple([item for item in a if item in b])


def is_strong(step: Description) -> bool:
    if not step:
        return False
    name, _ = step[0]  # the strong dimensions come first
    return name in STRONG


class Cycle:
    """Its model of a round is what the last two shared, so it both generalises and specialises."""

    def __init__(self, notes: list[Note], period: int, start: int) -> None:
        self.period = period
        self.start = start
        """The index of the first note that it describes."""
        self.length = notes[-1].index - start + 1
        self.model = [
            common(notes[i].description, notes[i - period].description) for i in range(-period, 0)
        ]
        self._next_model: list[Description] = []
        """As far as this round has come."""
        self._strong = any(map(is_strong, self.model))

    @property
    def rounds(self) -> int:
        return self.length // self.period

    def follow(self, note: Note, last_round: Note) -> Description:
        """Take the next note, and return what the model foresaw of it. If nothing, the cycle ends.

        Unlike in the paper, rhythm alone does not sustain a cycle of pitches, and neither do two
        rounds of bare contour: nearly all running figures would be one endless cycle.
        """
        foreseen = common(note.description, self.model[len(self._next_model)])
        if self._strong and not (is_strong(foreseen) or "contour" in dict(foreseen)):
            return ()
        self._next_model.append(common(note.description, last_round.description))
        if len(self._next_model) == self.period:
            if self._strong and not (mostly_strong(self._next_model) or mostly_strong(self.model)):
                self._next_model.pop()
                return ()
            self.model, self._next_model = self._next_model, []
        self.length += bool(foreseen)
        return foreseen

    def two_rounds(self) -> list[Description]:
        """The steps that lead up to the present phase."""
        phase = len(self._next_model)
        return (self.model[phase:] + self.model[:phase]) * 2


def new_cycle(
    notes: list[Note], place: int, constructs: Constructs, present: Cycle | None, limit_weak: bool
) -> Cycle | None:
    """A cycle begins where a pattern reaches back to its own previous occurrence.

    The constructs end on the last of the notes, which is at `place`. A figure that reaches back
    over a shorter cycle replaces that cycle.
    """
    for places, construct in constructs.items():
        if construct.length < FEWEST_REPEATED_STEPS or construct.skips_ornament:
            continue
        if construct.ends_weakly and limit_weak:
            continue
        reach = min(construct.length, LONGEST_PERIOD_NOTES, len(notes) // 2)
        if near := places >> (place - reach) & (1 << reach) - 1:
            period = reach + 1 - near.bit_length()
            if not present or period > present.period:
                return Cycle(notes, period, construct.start - period)
    return None


def mostly_strong(steps: list[Description]) -> bool:
    return 2 * sum(map(is_strong, steps)) > len(steps)
