"""The longest recent repeat within a line: a hint for the phrase model.

It does not come from the miner, so that no setting of the miner changes what that model sees.

In C D E C D E, the last two intervals repeat those of three notes before:

>>> repeats = Repeats()
>>> for index, interval in enumerate((2, 2, -4, 2, 2), 1):
...     repeats.hear(arrival := Arrival(index, 0.0, 60, interval))
>>> arrival.repeat_length, arrival.repeat_distance
(2, 3)
"""

from motivic.phrases.arrival import Arrival

MAX_REPEAT_INTERVALS = 16
MAX_DISTANCE_NOTES = 255
ALL_DISTANCES = (2 << MAX_DISTANCE_NOTES) - 2


class Repeats:
    """A set of distances is an integer, in which bit d stands for d notes ago."""

    def __init__(self) -> None:
        self._seen: dict[int, tuple[int, int]] = {}
        """For each interval, where it had come as seen from its latest note, and that index."""
        self._by_length: list[int] = []
        """The distances at which the last interval came before, the last two, and so on."""

    def hear(self, arrival: Arrival) -> None:
        """Fill in its `repeat_length` and `repeat_distance`."""
        same, then = self._seen.get(arrival.interval, (0, arrival.index))
        notes_since = arrival.index - then
        same = (same << notes_since) & ALL_DISTANCES if notes_since <= MAX_DISTANCE_NOTES else 0
        self._seen[arrival.interval] = same | 1, arrival.index
        by_length = [same] if same else []
        for shorter in self._by_length[: MAX_REPEAT_INTERVALS - 1]:
            if not (longer := shorter & same):
                break
            by_length.append(longer)
        self._by_length = by_length
        if by_length:
            nearest = by_length[-1] & -by_length[-1]  # Its lowest bit.
            arrival.repeat_length = len(by_length)
            arrival.repeat_distance = nearest.bit_length() - 1
