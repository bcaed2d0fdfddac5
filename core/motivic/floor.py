"""The bottom of the recent music, by which a new note is told to be a bass note or not.

A note at 48 puts the floor there. A second later it has risen to 54, and a note at 50 is 4 deep.
"""

RISE_SEMITONES_PER_SECOND = 6.0


class Floor:
    """The lowest recent pitch. Its memory rises with time, but not above `highest`."""

    def __init__(self, highest: float) -> None:
        self._highest = self._pitch = highest
        self._then = 0.0

    def depth(self, pitch: int, t: float) -> float:
        """The semitones by which the pitch lies under it."""
        return (
            min(self._pitch + RISE_SEMITONES_PER_SECOND * (t - self._then), self._highest) - pitch
        )

    def add(self, pitch: int, t: float) -> None:
        self._pitch, self._then = pitch + min(self.depth(pitch, t), 0.0), t
