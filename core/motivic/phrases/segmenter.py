"""Adaptive segmentation (Wilder, sections 3 and 4), decided on each note's onset.

Departures: a delta is a first difference; pitch is in semitones; length and offset are those of the
previous note, as the new one has not ended; the delta of offset is the gap that it leaves; and the
final threshold stands above the mean weight, not at the bare standard deviation.

After twelve even notes, a rest opens a segment. The wait and the gap have half its weight each:

>>> segmenter = Segmenter()
>>> for index in range(1, 13):
...     segmenter.hear(Arrival(index, 0.0, 60, wait=0.25, pulse=0.25))
>>> segmenter.opens
False
>>> segmenter.hear(Arrival(13, 0.0, 60, wait=1.0, rest=0.75, pulse=0.25))
>>> segmenter.opens, {name: share for name, share in segmenter.shares().items() if share}
(True, {'onset': 0.5, 'offset': 0.5})
"""

from motivic.phrases.arrival import Arrival
from motivic.phrases.threshold import WINDOW_NOTES, Threshold

ATTRIBUTES = ("pitch", "contour", "onset", "offset", "length", "velocity")
PITCH, CONTOUR, ONSET, OFFSET, LENGTH, VELOCITY = range(len(ATTRIBUTES))
MIN_RANGES = (4, 1, 400, 400, 400, 24)
"""For each attribute, the least change that earns a full weight: semitones, milliseconds or
velocity."""

MAX_WAIT_PULSES = 8
"""A longer wait counts as this long, or it would dwarf the rest of the window."""
GAP_BONUS = 4.0
EQUITY_PER_NOTE = 0.04
MAX_EQUITY = 0.5
"""Equity is Wilder's bonus for a change that ends a long run without one."""
BOUNDARY_DEVIATIONS = 1.5
"""How far above the mean a boundary's weight is."""
MIN_BOUNDARY_WEIGHT = 2.0
"""A boundary is worth at least two attributes' full weights, however even the music."""
CHANCE_AT_THRESHOLD = 0.3


class Segmenter:
    """Cuts one line into segments."""

    def __init__(self) -> None:
        self.thresholds = [Threshold(least) for least in MIN_RANGES]
        self.weights = [float(attribute == "offset") for attribute in ATTRIBUTES]
        """Of the latest note. A line's first is a boundary for the gap before it."""
        self.opens = True
        self.strength = 1.0
        """From 0 to 1; above a half on a boundary."""
        self._changes = (0,) * len(ATTRIBUTES)
        self._direction = self._length = 0
        self._contour_equity = 0.0
        self._last_candidate = [0] * len(ATTRIBUTES)
        self._mean = self._variance = 0.0

    def hear(self, arrival: Arrival) -> None:
        """Weigh the arrival at any note but a line's first."""
        self._changes = changes = self._deltas(arrival)
        self.weights = weights = [*map(Threshold.weigh, self.thresholds, changes, strict=False)]
        self._add_bonuses(arrival)

        # 4.4, with a mean and variance that fade over the window.
        weight = sum(weights)
        rate = 1 / arrival.index if arrival.index < WINDOW_NOTES else 1 / WINDOW_NOTES
        excess = weight - self._mean
        self._mean += rate * excess
        self._variance = (1 - rate) * (self._variance + rate * excess * excess)
        level = max(self._mean + BOUNDARY_DEVIATIONS * self._variance**0.5, MIN_BOUNDARY_WEIGHT)
        self.opens = weight > level
        self.strength = weight / (weight + level)

    def chance(self) -> float:
        """A rough probability of a phrase start, for lines that no model listens to."""
        return min(CHANCE_AT_THRESHOLD * (2 * self.strength) ** 3, 0.95)

    def shares(self) -> dict[str, float]:
        """Each attribute's share of the latest weight; all 0 if none stood out."""
        total = sum(self.weights) or 1.0
        return {
            name: round(weight / total, 3) if weight else 0.0
            for name, weight in zip(ATTRIBUTES, self.weights, strict=True)
        }

    def curves(self) -> tuple[dict[str, float], dict[str, float]]:
        """The latest changes and their thresholds, as shares of the window's largest change."""
        values, levels = {}, {}
        for name, change, threshold in zip(ATTRIBUTES, self._changes, self.thresholds, strict=True):
            largest = threshold.ranked[-1] if threshold.ranked else 0
            values[name] = change * 100 // largest / 100 if largest else 0.0
            levels[name] = threshold.level * 100 // largest / 100 if largest else 0.0
        return values, levels

    def _deltas(self, arrival: Arrival) -> tuple[int, ...]:
        """3.1, with times in milliseconds."""
        wait = min(arrival.wait, MAX_WAIT_PULSES * arrival.pulse)
        length = round(1000 * min(arrival.wait - arrival.rest, wait))
        onset = round(1000 * wait)
        direction = (arrival.interval > 0) - (arrival.interval < 0)
        contour, growth = abs(direction - self._direction), length - self._length
        self._direction, self._length = direction, length
        return (
            abs(arrival.interval),
            contour,
            onset,
            onset - length,
            max(growth, 0),
            abs(arrival.accent),
        )

    def _add_bonuses(self, arrival: Arrival) -> None:
        """4.3: the longer a process ran, the more its end weighs; a gap weighs most."""
        weights, last_candidate = self.weights, self._last_candidate
        for attribute in (ONSET, OFFSET, LENGTH, VELOCITY):
            if weights[attribute]:
                equity = EQUITY_PER_NOTE * (arrival.index - last_candidate[attribute] - 1)
                weights[attribute] *= 1 + min(equity, MAX_EQUITY)
                last_candidate[attribute] = arrival.index
        if self._changes[CONTOUR]:
            weights[PITCH] *= 1 + min(self._contour_equity, MAX_EQUITY)
            self._contour_equity = 0.0
        else:
            self._contour_equity += EQUITY_PER_NOTE * (1 + weights[PITCH])
        weights[ONSET] *= GAP_BONUS
        weights[OFFSET] *= GAP_BONUS
