"""The recent past of a melody: its latest notes, and the lengths of its last few phrases."""

from collections import deque
from itertools import pairwise
from operator import attrgetter

from motivic.phrases.arrival import Arrival

NOTES_KEPT = 272
"""Enough to look up the furthest repeat, from a few notes back."""
STARTS_KEPT = 8
LIKELY_CHANCE = 0.38
"""The chance from which phrases are measured from a note. The sensitivity has no say in this, so
it leaves the probabilities as they are."""
LONG_WAIT_PULSES = 1.7
CROWDED_CHANCE = 0.1
"""The highest chance of a note that follows a likely start without a long wait."""
UNKNOWN = -99.0
"""Stands for a feature that has no value yet."""


class Context:
    def __init__(self, first: Arrival) -> None:
        self.arrivals = deque([first] * NOTES_KEPT, NOTES_KEPT)
        self.starts = [first]
        """The latest likely phrase starts, in order."""
        self._measure()

    def back(self, notes: int) -> Arrival:
        """The arrival that many notes before the latest, or else the oldest one."""
        return self.arrivals[-1 - notes] if notes < NOTES_KEPT else self.arrivals[0]

    def set_chance(self, arrival: Arrival, chance: float) -> None:
        """Record a verdict on a recent note, unless it would make a phrase of one short note."""
        if CROWDED_CHANCE < chance < 1 and arrival.wait < LONG_WAIT_PULSES * arrival.pulse:
            previous = self.back(self.arrivals[-1].index - arrival.index + 1)
            chance = CROWDED_CHANCE if previous.chance >= LIKELY_CHANCE else chance
        arrival.chance = chance
        if arrival in self.starts:
            if chance < LIKELY_CHANCE:
                self.starts.remove(arrival)
                self._measure()
        elif chance >= LIKELY_CHANCE:
            self.starts = sorted([*self.starts, arrival], key=attrgetter("index"))[-STARTS_KEPT:]
            self._measure()

    def _measure(self) -> None:
        """Spans are in seconds and sizes in notes, the latest last; 0 where there is none yet."""
        pairs = list(pairwise(self.starts))
        spans = [b.onset - a.onset for a, b in pairs]
        sizes = [b.index - a.index for a, b in pairs]
        self.spans, self.sizes = [0.0, 0.0, 0.0, *spans][-3:], [0, 0, *sizes][-2:]
        self.usual_span, self.usual_size, self.closing_rest = 0.0, 0, UNKNOWN
        if pairs:
            self.usual_span = sorted(spans)[len(pairs) // 2]
            self.usual_size = sorted(sizes)[len(pairs) // 2]
            self.closing_rest = sum([b.rest / b.wait for _, b in pairs]) / len(pairs)
