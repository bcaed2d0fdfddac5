"""The voices under the tune.

Their rules look only a few notes back, and never at touch, so that a passage gives the same lines
each time that it is played.
"""

import math

from motivic.note import LONGEST_HOLD, Note
from motivic.tonality import STEP

THIRD, OCTAVE = 4, 12
FLOOR_RISE = 6.0
"""Semitones a second by which the memory of the lowest recent note rises."""
CLARITY_RATE, CLEAR = 0.2, 0.3
"""With these, an inner voice is taken up after two steps, and dropped after six leaps at most."""


class Bass:
    """The lowest notes, without the chords and figures that are played above them."""

    def __init__(self) -> None:
        self._last: Note | None = None
        self._passed_over = False
        """Whether a higher note has been left out since the last bass note."""
        self._floor = math.inf
        """The lowest recent pitch, less all that it would have risen since time zero."""

    def takes(self, lowest: Note, now: float) -> bool:
        last, risen = self._last, FLOOR_RISE * now
        self._floor = min(self._floor, lowest.pitch - risen)
        if last and (rise := lowest.pitch - last.pitch) > STEP:
            held = last.key_up is None and now - last.onset < LONGEST_HOLD
            out_of_reach = lowest.pitch > self._floor + risen + OCTAVE
            if (held or out_of_reach) if rise > THIRD else (held and self._passed_over):
                self._passed_over = True
                return False
        self._last, self._passed_over = lowest, False
        return True


class InnerVoice:
    """The highest of the remaining notes, for as long as they move by step as a voice does."""

    def __init__(self) -> None:
        self._pitch, self._clarity = 0, 0.0
        self._doubling = False
        """Whether it was an octave from the tune: twice running, it is no voice of its own."""

    def takes(self, highest: Note, tune: Note | None) -> bool:
        was_doubling = self._doubling
        self._doubling = tune is not None and (tune.pitch - highest.pitch) % OCTAVE == 0
        if was_doubling and self._doubling:
            return False
        by_step = 0 < abs(highest.pitch - self._pitch) <= STEP
        self._pitch = highest.pitch
        self._clarity += CLARITY_RATE * (by_step - self._clarity)
        return self._clarity > CLEAR
