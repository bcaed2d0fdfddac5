"""Finds where new music is divided: at a long wait, or a change of register, texture or touch.

Each stroke is judged a moment later, by how the music after it differs from that before. The longer
a section has gone on, the less it takes to end it.

Even notes go on two octaves higher, after a wait of five notes. The wait counts log(1 + 5) = 1.8,
and the top and the bottom 24 * 0.06 = 1.4 each. Their 4.7 is over the 3.3 that ends a section of
12 seconds, which the wait alone is not.
"""

from collections import deque
from math import inf, log

from msgspec import Struct

from motivic.note import Note

# The music that is compared, on each side of a stroke.
SECONDS_BEFORE = 3.0
SECONDS_AFTER = 2.0

# What counts towards a change.
PER_LOG_WAIT_RATIO = 1.0
PER_LOG_DENSITY_RATIO = 1.0
PER_SEMITONE = 0.06
"""Of the top, and of the bottom."""
PER_VELOCITY = 0.04

# This change ends a section of the usual length. It is scaled by a power of the length.
ENOUGH_CHANGE = 3.3
USUAL_SECTION_SECONDS = 12.0
LENGTH_POWER = 0.3

SHORTEST_SECTION_SECONDS = 4.0
SETTLING_SECONDS = 1.0
"""A change is taken once no greater one has followed within this time."""


class Totals(Struct, frozen=True, gc=False):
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
        now = Totals(onset, old.strokes, old.notes, old.top, old.bottom, old.velocity)
        self._next = Totals(
            onset,
            old.strokes + 1,
            old.notes + len(notes),
            old.top + max(pitches),
            old.bottom + min(pitches),
            old.velocity + max([note.velocity for note in notes]),
        )
        if self._best_onset < since + SHORTEST_SECTION_SECONDS:
            self._best = 0.0
        judged, waiting = self._judged, self._waiting
        waiting.append(now)
        while waiting[0].onset + SECONDS_AFTER <= onset:
            here = waiting.popleft()
            while len(judged) > 2 and judged[1].onset < here.onset - SECONDS_BEFORE:
                judged.popleft()
            if judged and (age := here.onset - since) >= SHORTEST_SECTION_SECONDS:
                change = _change(judged[0], judged[-1], here, now)
                change *= (age / USUAL_SECTION_SECONDS) ** LENGTH_POWER
                if change > self._best:
                    self._best, self._best_onset = change, here.onset
            judged.append(here)
        settled = onset >= self._best_onset + SECONDS_AFTER + SETTLING_SECONDS
        return self._best_onset if settled and self._best >= ENOUGH_CHANGE else None


def _change(first: Totals, last: Totals, here: Totals, now: Totals) -> float:
    """Between the strokes from `first` to `last`, and those from `here` until `now`."""
    before, after = here.strokes - first.strokes, now.strokes - here.strokes
    seconds_before, seconds_after = here.onset - first.onset + 0.1, now.onset - here.onset
    usual_wait = (last.onset - first.onset + seconds_after) / (before - 1 + after)
    density = (
        (now.notes - here.notes) / seconds_after / ((here.notes - first.notes) / seconds_before)
    )
    top = (now.top - here.top) / after - (here.top - first.top) / before
    bottom = (now.bottom - here.bottom) / after - (here.bottom - first.bottom) / before
    touch = (now.velocity - here.velocity) / after - (here.velocity - first.velocity) / before
    return (
        PER_LOG_WAIT_RATIO * log(1 + (here.onset - last.onset) / usual_wait)
        + PER_LOG_DENSITY_RATIO * abs(log(density))
        + PER_SEMITONE * (abs(top) + abs(bottom))
        + PER_VELOCITY * abs(touch)
    )
