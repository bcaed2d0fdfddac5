"""The bottom of the recent music, by which a new note is told to be a bass note or not."""

RISE = 6.0
"""Semitones a second."""


class Floor:
    """The lowest recent pitch. Its memory rises with time, but not above `highest`."""

    def __init__(self, highest: float) -> None:
        self._highest = self._pitch = highest
        self._then = 0.0

    def depth(self, pitch: int, t: float) -> float:
        """The semitones by which the pitch lies under it."""
        return min(self._pitch + RISE * (t - self._then), self._highest) - pitch

    def add(self, pitch: int, t: float) -> None:
        self._pitch, self._then = pitch + min(self.depth(pitch, t), 0.0), t
