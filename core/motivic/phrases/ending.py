"""Says that a melody's phrase is over, while the next has yet to begin.

As the wait after a note grows, a model is asked again and again whether the next note will begin a
phrase. Most notes are followed too soon for it to be asked at all. The model has learnt to wait for
the rest with a player who leaves one, and to speak during the last note with a player who does not.

A note that is released at 0.1 s is first asked about a quarter of a second later:

>>> ending = Ending()
>>> ending.hear(Note(0.0, 60, 80, channel=1, end=0.1), opens=True, pulse=0.4)
>>> ending.may_be_over(0.25), ending.deadline, ending.may_be_over(0.35)
(False, 0.35, True)
"""

import math
from collections import deque

from motivic import events
from motivic.note import Note
from motivic.phrases.arrival import Arrival

# The model is first asked after a rest, or once a note has been held for long by both measures.
MIN_REST_SECONDS = 0.25
MIN_HOLD_SECONDS = 0.4
MIN_HOLD_PULSES = 1.5

# It is asked again after a fixed time, plus a share of the wait so far.
POLL_SECONDS = 0.02
POLL_WAIT_SHARE = 0.08

MAX_NOTES = 256


def is_in_a_rest(awaited: Arrival) -> bool:
    """If not, the model is being asked because the last note is long."""
    return round(awaited.rest, 6) >= MIN_REST_SECONDS


class Ending:
    """The notes of the open phrase, and the timer for asking whether it is over."""

    def __init__(self) -> None:
        self.deadline = math.inf
        self._notes: deque[Note] = deque(maxlen=MAX_NOTES)
        """Since the phrase began, or the last ending."""
        self._held_long_at = 0.0

    def hear(self, note: Note, opens: bool, pulse: float) -> None:
        if opens:
            self._notes.clear()
        self._notes.append(note)
        self._held_long_at = note.onset + max(MIN_HOLD_SECONDS, MIN_HOLD_PULSES * pulse)
        self.deadline = note.onset + MIN_REST_SECONDS

    def may_be_over(self, t: float) -> bool:
        """Whether to ask now. Moves the deadline."""
        note = self._notes[-1]
        first = min(note.sounds_until(t) + MIN_REST_SECONDS, self._held_long_at)
        self.deadline = (
            first if t < first else t + POLL_SECONDS + POLL_WAIT_SHARE * (t - note.onset)
        )
        return t >= first

    def announce(self, t: float, emit: events.Emit) -> None:
        """Does nothing if this phrase's ending has been announced."""
        self.deadline = math.inf
        if notes := self._notes:
            names = tuple([(note.onset, note.pitch) for note in notes])
            emit(events.Ending(t=t, channel=notes[-1].channel, line=0, notes=names))
            notes.clear()
