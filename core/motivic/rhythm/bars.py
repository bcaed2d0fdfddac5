"""Counts the beats in bars: a forward filter over the metre and the place in the bar.

A beat is weighed three beats later, by how long its notes lasted and whether the harmony turned on
it. So the number of the present beat is a forecast from the bars before.
"""

from collections import deque
from dataclasses import dataclass, field
from functools import lru_cache
from math import exp, log1p

import numpy as np
from numpy.typing import NDArray

from motivic.note import Note, loudest
from motivic.pads import CRASHES, KICKS, SNARES
from motivic.tonality import STEP

DOWN, HALF, WEAK, OFF = range(4)
METRES = {
    (DOWN, HALF): -0.05,
    (DOWN, WEAK, WEAK): 0.0,
    (DOWN, WEAK, HALF, WEAK): 0.15,
    (DOWN, OFF, OFF, HALF, OFF, OFF): 0.05,
    (DOWN, OFF, HALF, OFF, HALF, OFF): -0.1,
    (DOWN, OFF, WEAK, OFF, HALF, OFF, WEAK, OFF): 0.1,
    (DOWN, OFF, OFF, WEAK, OFF, OFF, HALF, OFF, OFF, WEAK, OFF, OFF): 0.0,
}
"""The stress of each beat, and the log-odds a beat for that metre. The longer count quavers."""
SIGNS = np.array(
    [
        # DOWN, HALF, WEAK, OFF
        [-3.3, -1.6, 0.0, 0.0],  # any note: by itself, it is as likely off the beat
        [1.0, 2.7, 0.0, 0.0],  # a bass note
        [3.0, 0.5, 0.0, 0.0],  # another one than the last
        [3.0, 0.9, 0.0, 0.0],  # the change of pitch classes, from 0 to 1
        [1.5, -0.2, 0.0, 0.0],  # the log of the longest note's length
        [2.5, 1.9, 0.0, 0.0],  # that of the lowest's
        [3.0, 2.4, 0.0, 0.0],  # a kick
        [0.0, 0.0, 3.0, 0.0],  # a snare
        [3.0, 0.0, 0.0, 0.0],  # a crash
    ]
)
"""What each sign is worth for each stress, in log-odds."""
USUAL_BAR, USUAL_BAR_WEIGHT = 2.8, 0.12
"""In seconds, and the log-odds a beat against a bar e times too far from that."""
SLIP, SLIP_IN_DOUBT = -10.5, 4.3
"""The log-odds that the count is lost at a beat, and how much more with no confidence in it."""
SURE = 0.5
LAG, NEAR, USUAL = 3, 0.07, 0.03
"""The beats of hindsight, the seconds within which a note is on a beat, and how far each beat pulls
the means of the signs."""
LOW = 55

STRESS = np.concatenate(list(METRES))
LENGTH, NUMBER, METRE_ODDS = np.array(
    [(len(metre), n, odds) for metre, odds in METRES.items() for n in range(len(metre))]
).T
FIRST = np.arange(len(STRESS)) - NUMBER
"""The states are all the beats of all the metres. For each, where its bar begins."""


@dataclass(slots=True)
class Span:
    """From one beat to the next."""

    t: float
    count: int
    notes: list[Note] = field(default_factory=list)
    lowest: int = 128
    chroma: list[int] = field(default_factory=lambda: [0] * 12)


class Bars:
    def __init__(self) -> None:
        self._spans: deque[Span] = deque(maxlen=2 * LAG)
        self._notes: list[Note] = []
        self._belief = 1 / LENGTH
        self._usual, self._weighed = np.zeros(len(SIGNS)), 0
        self._beat, self._bass = Span(0.0, 0), -1

    def hear(self, notes: list[Note]) -> None:
        self._notes += notes

    def count(self, t: float, beats: int, period: float, confidence: float) -> int | None:
        """The number of the beat at `t`, so many `beats` after the last; None if unsure."""
        self._close_span(t, beats)
        belief = (
            self._belief[_earlier(beats)] + exp(SLIP + SLIP_IN_DOUBT * (1 - confidence)) / LENGTH
        )
        if len(self._spans) > LAG:
            signs = self._signs(t) - self._usual
            self._weighed += 1
            self._usual += max(USUAL, 1 / (self._weighed + 1)) * signs
            odds = (signs @ SIGNS)[STRESS[_earlier(self._beat.count - self._spans[-LAG].count)]]
            odds += METRE_ODDS - USUAL_BAR_WEIGHT * np.log(LENGTH * (period / USUAL_BAR)) ** 2
            belief *= np.exp(odds)
        self._belief = belief / belief.sum()
        best = self._belief.argmax()
        return int(NUMBER[best]) + 1 if self._belief[best] > SURE else None

    def _close_span(self, t: float, beats: int) -> None:
        span, self._beat = self._beat, Span(t, self._beat.count + beats)
        span.notes = [note for note in self._notes if note.onset < t - NEAR]
        self._notes = [note for note in self._notes if note.onset >= t - NEAR]
        for note in span.notes:
            if not note.drum:
                span.chroma[note.pitch % 12] += 1 + (note.pitch < LOW)
                span.lowest = min(span.lowest, note.pitch)
        self._spans.append(span)

    def _signs(self, now: float) -> list[float]:
        """Those of the beat `LAG` ago, in the order of `SIGNS`."""
        spans = list(self._spans)
        before, span = spans[:-LAG], spans[-LAG]
        was, is_now = (np.sum([s.chroma for s in part], 0) for part in (before, spans[-LAG:]))
        sizes = float(was @ was * (is_now @ is_now)) ** 0.5
        change = 1 - was @ is_now / sizes if sizes else 0.0
        notes = [note for note in span.notes if note.onset < span.t + NEAR]
        is_bass = is_other = False
        lengths = [0.0]
        if pitched := sorted(
            [note for note in notes if not note.drum], key=lambda note: note.pitch
        ):
            lowest = pitched[0].pitch
            if is_bass := lowest <= min([s.lowest for s in before]) + STEP:
                is_other, self._bass = lowest % 12 != self._bass, lowest % 12
            lengths = [log1p(2 * (note.held_until(now) - note.onset)) for note in pitched]
        drums = [loudest(notes, pads) / 100 for pads in (KICKS, SNARES, CRASHES)]
        return [bool(notes), is_bass, is_other, change, max(lengths), lengths[0], *drums]


@lru_cache(maxsize=32)
def _earlier(beats: int) -> NDArray[np.intp]:
    """For each state, the one that many beats before."""
    return np.array(FIRST + (NUMBER - beats) % LENGTH, np.intp)
