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

SHORTEST_GAP, LONGEST_GAP, DOWNWARD_GAP = 0.008, 0.07, 0.05
"""Seconds between the notes of a roll, and the most in one that goes down."""
SPACING = 2.5
"""The least average interval of a chord's notes, in semitones. A glissando has less."""
STRETCH = 1.4
"""The wait after a note that may be followed, against the chord window."""
LOW, REST = 3, 1.5
"""A roll may begin so many semitones under the last stroke's top, or after so many seconds."""
PATIENCE = 3
"""Low notes are waited on until so many have come since the last slow roll, or the last rest."""
SLACK = 1.25
"""The wait for the next note of a slow roll, against its last gaps."""
LOUDER = 5
"""A note that is louder than the one above it by more than this may be the tune."""

_pitch = attrgetter("pitch")


class Rolls:
    """Those of one player."""

    def __init__(self, window: float) -> None:
        self._window = window
        self._longer = max(window, min(STRETCH * window, LONGEST_DOUBT))
        self._roll: list[Note] = []
        """The latest notes, for as long as they rise and are held. It may span strokes."""
        self._top, self._then = 0, -math.inf
        self._lowest: Note | None = None
        """Of the last stroke."""
        self._gap, self._patience = 0.0, 0

    def closes(self, stroke: list[Note], planned: float) -> float:
        """When the stroke is complete, now that its last note has come."""
        note, roll = stroke[-1], self._roll
        if roll and _continues(roll, note):
            roll.append(note)
        else:
            roll = self._roll = [note]
        gap = (note.onset - roll[0].onset) / (len(roll) - 1 or 1)
        if len(roll) > 2 and all(b.onset - a.onset > self._window for a, b in pairwise(roll)):
            self._gap, self._patience = gap, PATIENCE
        patient = max(self._longer, SLACK * self._gap) if self._window else 0.0
        usual = stroke[0].onset + self._window
        if len(stroke) <= len(roll) and gap >= SHORTEST_GAP:
            return max(usual, note.onset + min(patient, 2 * gap))
        if len(stroke) > 1:
            return usual if note.onset < usual else planned
        if rested := note.onset - self._then > REST:
            self._patience = PATIENCE
        if note.pitch <= self._top - LOW:
            if self._patience:
                self._patience -= 1
                return note.onset + patient
            self._gap = 0.0
        return note.onset + (self._longer if rested else self._window)

    def hear(self, stroke: list[Note]) -> None:
        """Mark the notes of a roll. Of one that goes down, the top has been heard already."""
        top, above = max(stroke, key=_pitch), self._lowest
        if above and _comes_down(above, top):
            for note in stroke:
                note.roll = above.onset + above.roll - note.onset
        else:
            self._top = top.pitch
            if top.onset - stroke[0].onset > SAME_ONSET and stroke[0].key_up is None:
                for note in stroke:
                    note.roll = top.onset - note.onset
        self._lowest, self._then = min(stroke, key=_pitch), stroke[-1].onset


def _continues(roll: list[Note], note: Note) -> bool:
    return (
        note.onset - roll[-1].onset <= LONGEST_GAP
        and note.pitch > roll[-1].pitch
        and note.pitch - roll[0].pitch >= SPACING * len(roll)
        and all(each.key_up is None for each in roll)
    )


def _comes_down(above: Note, note: Note) -> bool:
    soon = note.onset - above.onset < DOWNWARD_GAP
    under = above.pitch - note.pitch > STEP and note.velocity <= above.velocity + LOUDER
    return soon and under and above.key_up is None and not note.drum
