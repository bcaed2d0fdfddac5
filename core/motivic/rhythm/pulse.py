"""A beam search for the beat. At each onset every guess moves on, or passes it over as an ornament.

An accent counts for the guesses that put it on the beat. Fresh guesses start from strong recent
onsets, which is how a new tempo is found.

Take an onset every 0.3 s, with accents of 3 and -3 in turn. The second gives a guess with a period
of 0.3 s, and the third a fresh one of 0.6 s. That has only the strong onsets on its beats, and
leads from the eleventh on.
"""

from collections import deque
from math import exp, inf
from operator import attrgetter

from motivic.rhythm.accents import log_wait
from motivic.rhythm.grid import SILENT_BEAT_LOG_ODDS, TICKS, USUALLY_PLAYED
from motivic.rhythm.guess import Guess, Move
from motivic.rhythm.tempos import DISLIKE, Loyalty, tempo_bin

MOST_GUESSES = 20
BEAM_LOG_ODDS = 9.0
"""A guess that is further behind the best is dropped."""

# At each onset, fresh guesses take it for a beat.
FRESH_TEMPOS = 3
FRESH_TEMPO_LOG_ODDS = -8.1
FRESH_PHASE_LOG_ODDS = -9.3
"""For the one that keeps the best guess's tempo."""
FRESH_PERIOD_VARIANCE = 0.083**2
SHORTEST_FRESH_SECONDS = 0.25
LONGEST_FRESH_SECONDS = 1.4
BEATS_IN_LONG_WAIT = 4
"""A longer wait is taken for a bar with one chord."""
REMEMBERED_ONSETS = 16

SAME_TEMPO_SHARE = 0.1
"""Guesses agree if their periods differ by less."""
FIT_RATE = 0.06
MOST_FIT_LOG_ODDS = 2.0

_log_odds = attrgetter("log_odds")


class Pulse:
    def __init__(self) -> None:
        self.guesses: list[Guess] = []
        """The best first. There is none until two onsets could be a beat apart."""
        self.fit = 0.0
        """The log-odds by which the best guess has lately foretold onsets better than chance."""
        self._onsets: deque[tuple[float, float]] = deque(maxlen=REMEMBERED_ONSETS)
        """Each with its accent."""
        self._loyalty = Loyalty()

    def on_beat(self) -> float:
        """The probability that the last onset was a beat."""
        return self._probability([guess for guess in self.guesses if guess.accent_weight == 1.0])

    def agreement(self) -> float:
        """The probability that the best guess is right, if any is."""
        best = self.guesses[0]
        place, period, near = best.place, best.period, SAME_TEMPO_SHARE * best.period
        return self._probability(
            [g for g in self.guesses if g.place == place and abs(g.period - period) < near]
        )

    def revise(self, accent: float) -> None:
        """The last onset has turned out to have this accent."""
        onset, first_accent = self._onsets.pop()
        self._onsets.append((onset, accent))
        for guess in self.guesses:
            guess.log_odds += (accent - first_accent) * guess.accent_weight

    def hear(self, onset: float, accent: float) -> None:
        wait = onset - self._onsets[-1][0] if self._onsets else 0.0
        seconds, loyalty = min(wait, 1.0), self._loyalty.log_odds.item
        moves: list[Move] = []
        cutoff = -inf
        for guess in self.guesses + self._fresh_guesses(onset, wait):
            tempo = tempo_bin(guess.period)
            prior = guess.log_odds + seconds * (loyalty(tempo) - DISLIKE[tempo])
            moves += guess.moves(onset, accent, prior, cutoff)
            if cutoff == -inf:  # the leader's moves, which the others must come near
                cutoff = max(map(_log_odds, moves)) - BEAM_LOG_ODDS
                self._judge_fit(moves, wait)
        self._onsets.append((onset, accent))
        if moves:
            self._keep_best(moves, onset)
            self._loyalty.follow(self.guesses[0], seconds)

    def _fresh_guesses(self, onset: float, wait: float) -> list[Guess]:
        """Each has this onset for its next beat."""
        fresh, looseness = [], 1.0
        if self.guesses:
            best = self.guesses[0]
            home, variance, looseness = best.home_period, best.period_variance, best.looseness
            log_odds = FRESH_PHASE_LOG_ODDS
            fresh = [Guess(onset - home, home, home, variance, looseness, log_odds, best.habits)]
        for accent, period in self._fresh_periods(onset, wait):
            variance, habits = FRESH_PERIOD_VARIANCE, USUALLY_PLAYED
            log_odds = FRESH_TEMPO_LOG_ODDS + accent - DISLIKE[tempo_bin(period)]
            start = onset - period
            fresh.append(Guess(start, period, period, variance, looseness, log_odds, habits))
        return fresh

    def _fresh_periods(self, onset: float, wait: float) -> list[tuple[float, float]]:
        """The accents of the strongest recent onsets, and the seconds since each."""
        if LONGEST_FRESH_SECONDS <= wait < BEATS_IN_LONG_WAIT * LONGEST_FRESH_SECONDS:
            return [(0.0, wait / BEATS_IN_LONG_WAIT)]
        found = [
            (accent, period)
            for earlier, accent in self._onsets
            if SHORTEST_FRESH_SECONDS < (period := onset - earlier) < LONGEST_FRESH_SECONDS
        ]
        return sorted(found)[-FRESH_TEMPOS:]

    def _keep_best(self, moves: list[Move], onset: float) -> None:
        """Of the moves from one tempo to one place, only the best is made."""
        moves.sort(key=_log_odds, reverse=True)
        kept: dict[tuple[int, int], Guess] = {}
        best = moves[0].log_odds
        for move in moves:
            if move.log_odds < best - BEAM_LOG_ODDS or len(kept) == MOST_GUESSES:
                break
            if (end := (tempo_bin(move.guess.period), move.place)) not in kept:
                kept[end] = move.guess.after(move, onset, move.log_odds - best)
        self.guesses = list(kept.values())

    def _judge_fit(self, moves: list[Move], wait: float) -> None:
        """By timing alone, against onsets at random that come as often. A rest is no misfit."""
        fits = [
            move.timing_log_odds - (move.target.ticks - 1) // TICKS * SILENT_BEAT_LOG_ODDS
            for move in moves
            if move.target
        ]
        fit = max(fits, default=-MOST_FIT_LOG_ODDS) + log_wait(wait)
        self.fit += FIT_RATE * (max(-MOST_FIT_LOG_ODDS, min(MOST_FIT_LOG_ODDS, fit)) - self.fit)

    def _probability(self, some: list[Guess]) -> float:
        if not some:
            return 0.0
        return sum(map(exp, map(_log_odds, some))) / sum(map(exp, map(_log_odds, self.guesses)))
