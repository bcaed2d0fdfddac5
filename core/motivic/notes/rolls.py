"""How long to wait for the rest of a chord that is rolled or strummed upwards.

Its lower notes come first, and nothing is urgent about them. Only a player who has lately rolled
more slowly than the chord window keeps a note waiting for more than 50 ms.
"""

import math
from itertools import pairwise
from operator import attrgetter

from motivic.moment import LONGEST_DOUBT, SAME_ONSET
from motivic.note import Note
from motivic.tonality import STEP

# Seconds between the notes of a roll.
SHORTEST_GAP = 0.008
LONGEST_GAP = 0.07
LONGEST_DOWNWARD_GAP = 0.05
LEAST_SPACING = 2.5
"""The average interval of a chord's notes, in semitones. A glissando has less."""
WINDOW_FACTOR = 1.4
"""The wait after a note that may begin a roll, against the chord window."""
SLOW_ROLL_FACTOR = 1.25
"""The wait for the next note of a slow roll, against its last gaps."""

# A roll may begin this far under the last stroke's top, or after such a rest.
LOW_SEMITONES = 3
REST_SECONDS = 1.5
LOW_NOTES_AWAITED = 3
"""After a slow roll or a rest."""
MOST_LOUDER = 5
"""A note that is louder than the one above it by more than this may be the tune."""


_pitch = attrgetter("pitch")


class Rolls:
    """Those of one player."""

    def __init__(self, window: float) -> None:
        self._window = window
        self._longer_window = max(window, min(WINDOW_FACTOR * window, LONGEST_DOUBT))
        self._roll: list[Note] = []
        """The latest notes, for as long as they rise and are held. It may span strokes."""
        self._top, self._then = 0, -math.inf
        self._began = -math.inf
        self._lowest: Note | None = None
        """Of the last stroke."""
        self._gap, self._low_notes_left = 0.0, 0

    def closes(self, stroke: list[Note], planned: float) -> float:
        """When the stroke is complete, now that its last note has come."""
        note, usual = stroke[-1], stroke[0].onset + self._window
        gap = self._extend_roll(note)
        if len(stroke) <= len(self._roll) and gap >= SHORTEST_GAP:
            return max(usual, note.onset + min(self._longest_wait, 2 * gap))
        if len(stroke) > 1:
            return usual if note.onset < usual else planned
        return note.onset + self._first_wait(note)

    def hear(self, stroke: list[Note]) -> None:
        """Mark the notes of a roll. Of one that goes down, the top has been heard already."""
        top, above = max(stroke, key=_pitch), self._lowest
        if above and _comes_down(above, top, is_split=top.onset < self._began + self._window):
            for note in stroke:
                note.roll = above.onset + above.roll - note.onset
        else:
            self._top = top.pitch
            if top.onset - stroke[0].onset > SAME_ONSET and stroke[0].key_up is None:
                for note in stroke:
                    note.roll = top.onset - note.onset
        self._lowest, self._then = min(stroke, key=_pitch), stroke[-1].onset
        self._began = stroke[0].onset

    @property
    def _longest_wait(self) -> float:
        return max(self._longer_window, SLOW_ROLL_FACTOR * self._gap) if self._window else 0.0

    def _extend_roll(self, note: Note) -> float:
        """Add the note to the roll, or begin another. Returns its mean gap."""
        roll = self._roll
        if not (roll and _continues(roll, note)):
            self._roll = [note]
            return 0.0
        roll.append(note)
        gap = (note.onset - roll[0].onset) / (len(roll) - 1)
        if len(roll) > 2 and all(b.onset - a.onset > self._window for a, b in pairwise(roll)):
            self._gap, self._low_notes_left = gap, LOW_NOTES_AWAITED
        return gap

    def _first_wait(self, note: Note) -> float:
        """For the first note of a stroke: longer if it may begin a roll."""
        if rested := note.onset - self._then > REST_SECONDS:
            self._low_notes_left = LOW_NOTES_AWAITED
        if note.pitch <= self._top - LOW_SEMITONES:
            if self._low_notes_left:
                self._low_notes_left -= 1
                return self._longest_wait
            self._gap = 0.0
        return self._longer_window if rested else self._window


def _continues(roll: list[Note], note: Note) -> bool:
    return (
        note.onset - roll[-1].onset <= LONGEST_GAP
        and note.pitch > roll[-1].pitch
        and note.pitch - roll[0].pitch >= LEAST_SPACING * len(roll)
        and all(each.key_up is None for each in roll)
    )


def _comes_down(above: Note, note: Note, *, is_split: bool) -> bool:
    """A chord `is_split` if its top did not wait. The rest then belongs to it, however loud."""
    soon = note.onset - above.onset < LONGEST_DOWNWARD_GAP
    accompanies = is_split or note.velocity <= above.velocity + MOST_LOUDER
    under = above.pitch - note.pitch > STEP and accompanies
    return soon and under and above.key_up is None and not note.drum
