"""Finds where new music is divided: at a long wait, or a change of register, texture or touch.

Each stroke is judged a moment later, by how the music after it differs from that before. The longer
a section has gone on, the less it takes to end it.
"""

from collections import deque
from math import inf, log
from typing import NamedTuple

from motivic.note import Note

BEFORE, AFTER = 3.0, 2.0
"""The seconds that are compared."""
WAIT, REGISTER, DENSITY, TOUCH = 1.0, 0.06, 1.0, 0.04
"""What counts for a change: a wait and the rate of notes, by the logs of their ratios, each
semitone of the top and the bottom, and each unit of velocity."""
ENOUGH, USUAL_SECONDS, PATIENCE_POWER = 3.3, 12.0, 0.3
"""The change that ends a section of this length, and how that falls with the length."""
SHORTEST, SETTLED = 4.0, 1.0
"""No section is shorter, and no better change may follow within this time."""


class Totals(NamedTuple):
    """Over all the strokes before one, whose `onset` this is."""

    onset: float
    strokes: int
    notes: int
    top: int
    bottom: int
    velocity: float


class Changes:
    def __init__(self) -> None:
        self._next = Totals(0.0, 0, 0, 0, 0, 0.0)
        self._judged: deque[Totals] = deque()
        self._waiting: deque[Totals] = deque()
        self._best, self._best_onset = 0.0, -inf

    def hear(self, notes: list[Note], since: float) -> float | None:
        """Where the section that began at `since` has ended, if it has."""
        pitches, onset, old = [note.pitch for note in notes], notes[0].onset, self._next
        now = Totals(onset, *old[1:])
        self._next = Totals(
            onset,
            old.strokes + 1,
            old.notes + len(notes),
            old.top + max(pitches),
            old.bottom + min(pitches),
            old.velocity + max([note.velocity for note in notes]),
        )
        if self._best_onset < since + SHORTEST:
            self._best = 0.0
        judged, waiting = self._judged, self._waiting
        waiting.append(now)
        while waiting[0].onset + AFTER <= onset:
            here = waiting.popleft()
            while len(judged) > 2 and judged[1].onset < here.onset - BEFORE:
                judged.popleft()
            if judged and (age := here.onset - since) >= SHORTEST:
                change = (
                    _change(judged[0], judged[-1], here, now)
                    * (age / USUAL_SECONDS) ** PATIENCE_POWER
                )
                if change > self._best:
                    self._best, self._best_onset = change, here.onset
            judged.append(here)
        settled = self._best >= ENOUGH and onset >= self._best_onset + AFTER + SETTLED
        return self._best_onset if settled else None


def _change(first: Totals, last: Totals, here: Totals, now: Totals) -> float:
    """Between the strokes from `first` to `last`, and those from `here` until `now`."""
    a, b = here.strokes - first.strokes, now.strokes - here.strokes
    was, is_now = here.onset - first.onset + 0.1, now.onset - here.onset
    usual_wait = (last.onset - first.onset + is_now) / (a - 1 + b)
    density = (now.notes - here.notes) / is_now / ((here.notes - first.notes) / was)
    top = (now.top - here.top) / b - (here.top - first.top) / a
    bottom = (now.bottom - here.bottom) / b - (here.bottom - first.bottom) / a
    touch = (now.velocity - here.velocity) / b - (here.velocity - first.velocity) / a
    return (
        WAIT * log(1 + (here.onset - last.onset) / usual_wait)
        + DENSITY * abs(log(density))
        + REGISTER * (abs(top) + abs(bottom))
        + TOUCH * abs(touch)
    )
