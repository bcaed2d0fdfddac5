"""The longest recent repeat within a line: a hint for the phrase model.

It does not come from the miner, so that no setting of the miner changes what that model sees.
"""

from motivic.phrases.step import Step

LONGEST, FARTHEST = 16, 255
IN_REACH = (2 << FARTHEST) - 2


class Repeats:
    """A set of distances is an integer, in which bit d stands for d notes ago."""

    def __init__(self) -> None:
        self._seen: dict[int, tuple[int, int]] = {}
        """For each interval, the distances to its like when it last came, and that step's index."""
        self._by_length: list[int] = []

    def hear(self, step: Step) -> None:
        """Fill in the step's `repeat_length` and `repeat_distance`."""
        same, then = self._seen.get(step.interval, (0, step.index))
        same = (same << step.index - then) & IN_REACH if step.index - then <= FARTHEST else 0
        self._seen[step.interval] = same | 1, step.index
        by_length = [same] if same else []
        for shorter in self._by_length[: LONGEST - 1]:
            if not (longer := shorter & same):
                break
            by_length.append(longer)
        self._by_length = by_length
        if by_length:
            step.repeat_length = len(by_length)
            step.repeat_distance = (by_length[-1] & -by_length[-1]).bit_length() - 1
