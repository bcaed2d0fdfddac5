"""A beam search for the beat. At each onset every guess moves on, or passes it over as an ornament.

An accent counts for the guesses that put it on the beat.
Fresh guesses start from strong recent onsets, which is how a new tempo is found.
"""

from collections import deque
from math import exp, log
from operator import itemgetter

import numpy as np

from motivic.rhythm.guess import (
    LONGEST,
    SHORTEST,
    SILENT_BEAT,
    STRENGTH,
    TICKS,
    USUALLY_PLAYED,
    Guess,
    Move,
)

BEAM, BEAM_WIDTH = 20, 9.0
"""The most guesses kept, and the log-odds by which they may be behind the best."""
ON_THE_BEAT, ORNAMENT, SPREAD = 0.85, -2.85, 0.07
"""The log-odds for an onset's being a beat, and its having no place; and the seconds within which
it is then still part of the last, as in a rolled chord."""
NEW_GUESSES, NEW_TEMPO, NEW_PHASE, NEW_DOUBT = 3, -8.1, -9.3, 0.083**2
"""How many fresh guesses are tried and their log-odds, those of the best guess begun again, and the
variance of a fresh period's log."""
NEW_SHORTEST, NEW_LONGEST = 0.25, 1.4
PREFERRED, PREFERENCE = 0.57, 0.86
"""A period, and the log-odds a second against one that is e times too far from it."""
LOYALTY, LOYALTY_RATE, LOYALTY_WIDTH = 6.4, 0.019, 0.125
"""The log-odds a second for a period that has long been followed, how fast that is learnt, and how
near in the log another must be to share it. This keeps the beat from hopping between levels."""
UNDECIDED = 5.0
"""Seconds before any is learnt: the first guess is merely the quickest to be made."""
SYNCOPATED, DISLOYALTY = 0.65, 0.3
"""If fewer beats than this are played, loyalty fades by this share a second: it is a new tempo."""
BIN = 0.05
"""Guesses in the same place are the same if their periods' logs are in one bin of this size."""
FIT_RATE, MOST_FIT = 0.06, 2.0

_LOGS = np.arange(log(SHORTEST) + BIN / 2, log(LONGEST) + BIN, BIN)
_PREFERENCE = (PREFERENCE * (_LOGS - log(PREFERRED)) ** 2).tolist()
_NEAR = LOYALTY * np.exp(-0.5 * ((_LOGS - _LOGS[:, None]) / LOYALTY_WIDTH) ** 2)
_UNHEARD = [USUALLY_PLAYED.get(tick, 0.0) for tick in range(TICKS)]

type Option = tuple[float, Guess, tuple[int, int], Move | None]
"""Its log-odds, whose it is, the bin and the place where it ends, and its move if it makes one."""


class Pulse:
    def __init__(self) -> None:
        self.guesses: list[Guess] = []
        """The best first. There is none until two onsets could be a beat apart."""
        self.fit = 0.0
        """How much better than chance the best guess has lately foretold the onsets."""
        self._onsets: deque[tuple[float, float]] = deque(maxlen=16)
        """Each with its accent."""
        self._loyalty, self._age = np.zeros(len(_LOGS)), 0.0

    def on_beat(self) -> float:
        """The probability that the last onset was a beat."""
        return self._share([guess for guess in self.guesses if guess.strength == 1])

    def agreement(self) -> float:
        """The probability that the best guess is right, if any is."""
        best = self.guesses[0]
        alike = [g for g in self.guesses if abs(g.period - best.period) < best.period / 10]
        return self._share([guess for guess in alike if guess.place == best.place])

    def revise(self, accent: float) -> None:
        """The last onset has turned out to have this accent."""
        onset, was = self._onsets.pop()
        self._onsets.append((onset, accent))
        for guess in self.guesses:
            guess.odds += (accent - was) * guess.strength

    def hear(self, onset: float, accent: float) -> None:
        wait = onset - self._onsets[-1][0] if self._onsets else 0.0
        seconds = min(wait, 1.0)
        options: list[Option] = []
        for number, guess in enumerate(self.guesses + self._fresh_guesses(onset, wait)):
            tempo, moves = _bin(guess.period), guess.moves(onset)
            odds = guess.odds + seconds * (self._loyalty.item(tempo) - _PREFERENCE[tempo])
            for move in moves:
                to = (guess.place + move.ticks) % TICKS
                worth = accent * STRENGTH[to] + (0.0 if to else ON_THE_BEAT)
                options.append((odds + move.odds + worth, guess, (tempo, to), move))
            passed = ORNAMENT + accent * _strength_of_ornament(guess, onset)
            options.append((odds + passed, guess, (tempo, guess.place), None))
            if not number:
                self._judge_fit(moves, wait)
        self._onsets.append((onset, accent))
        if options:
            self._keep_best(sorted(options, key=itemgetter(0), reverse=True), onset)
            self._age += seconds
            if self._age > UNDECIDED:
                self._learn_loyalty(self.guesses[0], seconds)

    def _fresh_guesses(self, onset: float, wait: float) -> list[Guess]:
        """Each has this onset for its next beat."""
        found = [(a, onset - t) for t, a in self._onsets if NEW_SHORTEST < onset - t < NEW_LONGEST]
        if NEW_LONGEST <= wait < 4 * NEW_LONGEST:  # a chord to a bar
            found = [(0.0, wait / 4)]
        fresh, freedom = [], 1.0
        if self.guesses:
            best = self.guesses[0]
            home, freedom = best.home, best.freedom
            fresh = [Guess(onset - home, home, home, best.doubt, freedom, NEW_PHASE, best.played)]
        for accent, period in sorted(found)[-NEW_GUESSES:]:
            odds = NEW_TEMPO + accent - _PREFERENCE[_bin(period)]
            fresh.append(Guess(onset - period, period, period, NEW_DOUBT, freedom, odds, _UNHEARD))
        return fresh

    def _keep_best(self, options: list[Option], onset: float) -> None:
        kept: dict[tuple[int, int], Guess] = {}
        best = options[0][0]
        for odds, guess, end, move in options:
            if odds < best - BEAM_WIDTH or len(kept) == BEAM:
                break
            if end in kept:
                continue
            if move:
                kept[end] = guess.after(move, onset, odds - best)
            else:
                guess.odds, guess.strength = odds - best, _strength_of_ornament(guess, onset)
                kept[end] = guess
        self.guesses = list(kept.values())

    def _learn_loyalty(self, best: Guess, seconds: float) -> None:
        self._loyalty += LOYALTY_RATE * seconds * (_NEAR[_bin(best.home)] - self._loyalty)
        if best.played[0] < SYNCOPATED:
            self._loyalty *= 1 - DISLOYALTY * seconds

    def _judge_fit(self, moves: list[Move], wait: float) -> None:
        """By timing alone, against onsets at random that come as often. A rest is no misfit."""
        fits = [move.odds - (move.ticks - 1) // TICKS * SILENT_BEAT for move in moves]
        odds = max(fits, default=-MOST_FIT) + log(wait + 0.02)
        self.fit += FIT_RATE * (max(-MOST_FIT, min(MOST_FIT, odds)) - self.fit)

    def _share(self, some: list[Guess]) -> float:
        return sum([exp(g.odds) for g in some]) / sum([exp(g.odds) for g in self.guesses])


def _bin(period: float) -> int:
    return int(log(period / SHORTEST) / BIN)


def _strength_of_ornament(guess: Guess, onset: float) -> float:
    return STRENGTH[guess.place] if onset - guess.time < SPREAD else 0.0
