"""The voices under the tune.

Their rules look only a few notes back, and never at touch, so that a passage gives the same lines
each time that it is played.

While the first note of this Alberti figure is held, the notes above it are no bass:

>>> bass = Bass()
>>> figure = [Note(i / 4, pitch, 80, channel=1) for i, pitch in enumerate((48, 55, 52, 55, 47))]
>>> [note.pitch for note in figure if bass.takes(note, note.onset)]
[48, 47]
"""

import math

from motivic.floor import Floor
from motivic.note import LONGEST_HOLD, Note
from motivic.tonality import STEP

THIRD, OCTAVE = 4, 12

# With these, an inner voice is taken up after two steps, and dropped after six leaps at most.
STEPWISE_RATE = 0.2
MIN_STEPWISE_SHARE = 0.3


class Bass:
    """The lowest notes, without the chords and figures that are played above them."""

    def __init__(self) -> None:
        self._last: Note | None = None
        self._passed_over = False
        """Whether a higher note has been left out since the last bass note."""
        self._floor = Floor(math.inf)

    def takes(self, lowest: Note, now: float) -> bool:
        last = self._last
        self._floor.add(lowest.pitch, now)
        if last and (rise := lowest.pitch - last.pitch) > STEP:
            held = last.key_up is None and now - last.onset < LONGEST_HOLD
            if rise > THIRD:
                is_figure = held or self._floor.depth(lowest.pitch, now) < -OCTAVE
            else:
                is_figure = held and self._passed_over
            if is_figure:
                self._passed_over = True
                return False
        self._last, self._passed_over = lowest, False
        return True


class InnerVoice:
    """The highest of the remaining notes, for as long as they move by step as a voice does."""

    def __init__(self) -> None:
        self._pitch, self._stepwise_share = 0, 0.0
        self._doubling = False
        """Whether it was an octave from the tune: twice running, it is no voice of its own."""

    def takes(self, highest: Note, tune: Note | None) -> bool:
        was_doubling = self._doubling
        self._doubling = tune is not None and (tune.pitch - highest.pitch) % OCTAVE == 0
        if was_doubling and self._doubling:
            return False
        by_step = 0 < abs(highest.pitch - self._pitch) <= STEP
        self._pitch = highest.pitch
        self._stepwise_share += STEPWISE_RATE * (by_step - self._stepwise_share)
        return self._stepwise_share > MIN_STEPWISE_SHARE
