"""How likely each tempo is in itself: a moderate one is, and so is one that has long been followed.

That loyalty keeps the beat from hopping between levels. At first a period of 0.5 s gains 0.3 in
log-odds a second on one of 1 s. After a minute at 1 s, that one gains 4 a second on the other.
"""

from math import log

import numpy as np

from motivic.rhythm.guess import LONGEST_PERIOD_SECONDS, SHORTEST_PERIOD_SECONDS, Guess

BIN_WIDTH = 0.05
"""In the period's log. Periods in one bin are the same tempo."""

PREFERRED_PERIOD_SECONDS = 0.57
DISLIKE_LOG_ODDS_PER_SECOND = 0.86
"""Against a period that is e times too long or too short."""

LOYALTY_LOG_ODDS_PER_SECOND = 6.4
LOYALTY_WIDTH = 0.125
"""The standard deviation, in the period's log, over which it is shared."""
LOYALTY_GROWTH_PER_SECOND = 0.019
UNDECIDED_SECONDS = 5.0
"""None grows before then, since the first guess is merely the quickest to be made."""

# If too few of the beats are played, the music has probably taken another tempo.
LEAST_SHARE_OF_BEATS_PLAYED = 0.65
LOYALTY_FADE_PER_SECOND = 0.3

_LOG_PERIODS = np.arange(
    log(SHORTEST_PERIOD_SECONDS) + BIN_WIDTH / 2, log(LONGEST_PERIOD_SECONDS) + BIN_WIDTH, BIN_WIDTH
)
DISLIKE: list[float] = (
    DISLIKE_LOG_ODDS_PER_SECOND * (_LOG_PERIODS - log(PREFERRED_PERIOD_SECONDS)) ** 2
).tolist()
"""For each bin."""
_FULL_LOYALTY = LOYALTY_LOG_ODDS_PER_SECOND * np.exp(
    -0.5 * ((_LOG_PERIODS - _LOG_PERIODS[:, None]) / LOYALTY_WIDTH) ** 2
)
"""For each bin that is followed, what every bin earns in the end."""


def tempo_bin(period: float) -> int:
    return int(log(period / SHORTEST_PERIOD_SECONDS) / BIN_WIDTH)


class Loyalty:
    def __init__(self) -> None:
        self.log_odds = np.zeros(len(_LOG_PERIODS))
        """For each bin, and each second."""
        self._seconds = 0.0

    def follow(self, best: Guess, seconds: float) -> None:
        """This guess has led for so many seconds more."""
        self._seconds += seconds
        if self._seconds > UNDECIDED_SECONDS:
            full = _FULL_LOYALTY[tempo_bin(best.home_period)]
            self.log_odds += LOYALTY_GROWTH_PER_SECOND * seconds * (full - self.log_odds)
            if best.habits[0] < LEAST_SHARE_OF_BEATS_PLAYED:
                self.log_odds *= 1 - LOYALTY_FADE_PER_SECOND * seconds
