"""Says that a melody's phrase is over, while the next has yet to begin.

As the wait after a note grows, a model is asked again and again whether the next note will begin a
phrase. Most notes are followed too soon for it to be asked at all. The model has learnt to wait for
the rest with a player who leaves one, and to speak during the last note with a player who does not.
"""

import math
from collections import deque

from motivic import events
from motivic.note import Note
from motivic.phrases.step import Step

LEAST_REST, LEAST_HOLD, HOLD_PULSES = 0.25, 0.4, 1.5
"""It is first asked after so many seconds of rest, or once a note has been held for so many seconds
and so many pulses."""
POLL, POLL_GROWTH = 0.02, 0.08
"""Seconds until it is asked again, and the share of the wait so far that is added."""
MOST_NOTES = 256


def is_in_a_rest(awaited: Step) -> bool:
    """Or else it is asked about because its last note is long."""
    return round(awaited.rest, 6) >= LEAST_REST


class Ending:
    def __init__(self, emit: events.Emit) -> None:
        self._emit = emit
        self.deadline = math.inf
        self._notes: deque[Note] = deque(maxlen=MOST_NOTES)
        """Since the phrase began, or the last ending."""
        self._held_long = 0.0

    def hear(self, note: Note, opens: bool, pulse: float) -> None:
        if opens:
            self._notes.clear()
        self._notes.append(note)
        self._held_long = note.onset + max(LEAST_HOLD, HOLD_PULSES * pulse)
        self.deadline = note.onset + LEAST_REST

    def may_be_over(self, t: float) -> bool:
        """Whether to ask now. Moves the deadline."""
        note = self._notes[-1]
        first = min(note.sounds_until(t) + LEAST_REST, self._held_long)
        self.deadline = first if t < first else t + POLL + POLL_GROWTH * (t - note.onset)
        return t >= first

    def say(self, t: float) -> None:
        """Unless it has been said."""
        self.deadline = math.inf
        if notes := self._notes:
            names = tuple([(note.onset, note.pitch) for note in notes])
            self._emit(events.Ending(t=t, channel=notes[-1].channel, line=0, notes=names))
            notes.clear()
