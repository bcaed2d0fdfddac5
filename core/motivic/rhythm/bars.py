"""Counts the beats in bars: a forward filter over the metre and the place in the bar.

A beat's signs of stress are read three beats later, so the number of the present beat is a forecast
from the bars before. With a long, new bass note on every third beat and short chords between, the
beats have no number at first, and are counted 1, 2, 3 from the fourth bar on.
"""

from functools import lru_cache
from math import exp, log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motivic.note import Note
from motivic.rhythm.signs import Hindsight, Signs

DOWN, HALF, WEAK, OFF = range(4)
"""Stresses: the downbeat, another strong beat, a weak beat, and a quaver between beats."""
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
SIGN_LOG_ODDS = Signs[dict[int, float]](
    any_note={DOWN: -3.3, HALF: -1.6},  # by itself, a note is as likely off the beat
    bass={DOWN: 1.0, HALF: 2.7},
    new_bass={DOWN: 3.0, HALF: 0.5},
    harmony_change={DOWN: 3.0, HALF: 0.9},
    longest_length={DOWN: 1.5, HALF: -0.2},
    lowest_length={DOWN: 2.5, HALF: 1.9},
    kick={DOWN: 3.0, HALF: 2.4},
    snare={WEAK: 3.0},
    crash={DOWN: 3.0},
)
"""What each unit of a sign above its mean is worth for each stress."""
SIGN_RATE = 0.03
"""The share by which each beat moves those means."""

USUAL_BAR_SECONDS = 2.8
ODD_BAR_LOG_ODDS = 0.12
"""For each beat, against a bar that is e times too long or too short."""

# That the count is lost at a beat.
SLIP_LOG_ODDS = -10.5
DOUBTFUL_SLIP_LOG_ODDS = 4.3
"""More, at a beat with no confidence."""

SURE_PROBABILITY = 0.5


class State(NamedTuple):
    metre: tuple[int, ...]
    beat: int
    """From 0."""

    def earlier(self, beats: int) -> State:
        return State(self.metre, (self.beat - beats) % len(self.metre))


STATES = [State(metre, beat) for metre in METRES for beat in range(len(metre))]
_EVEN = np.array([1 / len(state.metre) for state in STATES])
"""A belief that favours no metre."""


class Bars:
    def __init__(self) -> None:
        self._hindsight = Hindsight()
        self._belief = _EVEN
        self._usual, self._weighed = [0.0] * len(SIGN_LOG_ODDS), 0

    def hear(self, notes: list[Note]) -> None:
        self._hindsight.hear(notes)

    def count(self, t: float, beats: int, period: float, confidence: float) -> int | None:
        """The number of the beat at `t`, so many `beats` after the last; None if unsure."""
        slip = exp(SLIP_LOG_ODDS + DOUBTFUL_SLIP_LOG_ODDS * (1 - confidence))
        belief = self._belief[_earlier(beats)] + slip * _EVEN
        if signs := self._hindsight.beat(t, beats):
            evidence = [*self._above_usual(signs), log(period / USUAL_BAR_SECONDS), 1.0]
            belief *= np.exp(_weights(self._hindsight.lag).dot(evidence))
        self._belief = belief / belief.sum()
        best = self._belief.argmax()
        return STATES[best].beat + 1 if self._belief[best] > SURE_PROBABILITY else None

    def _above_usual(self, signs: Signs[float]) -> list[float]:
        self._weighed += 1
        rate = max(SIGN_RATE, 1 / (self._weighed + 1))
        above = [sign - usual for sign, usual in zip(signs, self._usual, strict=True)]
        self._usual = [usual + rate * more for usual, more in zip(self._usual, above, strict=True)]
        return above


@lru_cache(maxsize=32)
def _earlier(beats: int) -> NDArray[np.intp]:
    """For each state, the index of the one that many beats before."""
    return np.array([STATES.index(state.earlier(beats)) for state in STATES])


@lru_cache(maxsize=32)
def _weights(lag: int) -> NDArray[np.float64]:
    """For each state, the log-odds of each sign `lag` beats ago, of the log period, and of itself.

    An odd bar costs the square of (log beats + log period), with the period in usual bars. The log
    period's own square is the same for every state, and is left out.
    """
    rows = []
    for state in STATES:
        stress, log_beats = state.metre[state.earlier(lag).beat], log(len(state.metre))
        signs = [sign.get(stress, 0.0) for sign in SIGN_LOG_ODDS]
        itself = METRES[state.metre] - ODD_BAR_LOG_ODDS * log_beats**2
        rows.append([*signs, -2 * ODD_BAR_LOG_ODDS * log_beats, itself])
    return np.array(rows)
