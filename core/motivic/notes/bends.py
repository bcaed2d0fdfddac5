"""Tells a slur, which a guitar or a tracker sends as pitch bend, from vibrato and slides.

A bend has reached another note when it comes to rest near another semitone.
"""

import math

SETTLING = 0.04
STILL, IN_TUNE = 0.15, 0.3
"""In semitones: how far it may move and be at rest, and how far it may rest from a note."""
USUAL_RANGE, MPE_RANGE = 2, 48
CENTRE = 8192


class Bend:
    """That of one channel."""

    def __init__(self) -> None:
        self.range: int | None = None
        self.since = math.inf
        """When it came to its present place, until that has been dealt with."""
        self._place = 0.0

    @property
    def deadline(self) -> float:
        return self.since + SETTLING

    def move(self, value: int, t: float, *, mpe: bool) -> None:
        usual = MPE_RANGE if mpe else USUAL_RANGE
        place = (value - CENTRE) / CENTRE * (usual if self.range is None else self.range)
        if abs(place - self._place) > STILL:
            self._place = place
            self.since = t if abs(place - round(place)) <= IN_TUNE else math.inf

    def settle(self) -> tuple[int, float]:
        """The semitones at which it rests, and since when."""
        since, self.since = self.since, math.inf
        return round(self._place), since
