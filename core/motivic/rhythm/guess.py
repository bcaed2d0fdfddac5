"""One guess at the beat: a tempo, and the place in the beat that the playing has reached.

A move to another place is likely if the time is right, and if that place is often played and those
skipped are not. A Kalman filter then corrects the tempo.

With a period of 0.5 s and the last onset on the beat, one 0.27 s later is best taken for the half
beat, 0.02 s late, and the period grows a little. A guess with a period of 0.8 s takes it for a
triplet, which is rare, and so falls behind.

Each guess learns how exact the player is, so that a sequencer is held to milliseconds and a pianist
is followed through rubato.
"""

from math import exp, log, log1p, sqrt

from msgspec import Struct
from msgspec.structs import replace

from motivic.rhythm.grid import ACCENT_WEIGHT, TICKS, USUALLY_PLAYED, Target, targets

SHORTEST_PERIOD_SECONDS = 0.22
LONGEST_PERIOD_SECONDS = 1.5

# The variances of the loosest playing.
ONSET_VARIANCE = 0.0042**2
TIME_VARIANCE_PER_SECOND = 0.037**2
LOG_PERIOD_VARIANCE_PER_SECOND = 0.041**2

# Timing errors follow Student's t, which is wider for a late onset.
DEGREES_OF_FREEDOM = 5.0
LATE_VARIANCE_FACTOR = 3.3

# What a guess learns of the player. A rate is the share by which one onset moves a mean.
LEAST_LOOSENESS = 0.01
LOOSENESS_RATE = 0.043
HABIT_RATE = 0.1
HABIT_SHARE = 0.27
"""How much the player's habits count, against the places that are usually played."""

# After rubato the period returns to its home, which itself slowly follows the period.
RETURN_PER_SECOND = 0.25
HOME_DRIFT_PER_SECOND = 0.07

# An ornament is an onset with no place in the beat.
ORNAMENT_LOG_ODDS = -2.85
ROLL_SECONDS = 0.07
"""This soon after a place, its accent still counts for that place, as in a rolled chord."""

_USUAL_CHANCE = [(1 - HABIT_SHARE) * chance for chance in USUALLY_PLAYED]
_TWO_ONSETS_VARIANCE = 2 * ONSET_VARIANCE
_TAIL_POWER = (DEGREES_OF_FREEDOM + 1) / 2


# Dozens of these are made for each onset, and a Struct is made far faster than a dataclass.
class Move(Struct, gc=False):
    """One way for a guess to take an onset. With no `target`, it takes it for an ornament."""

    log_odds: float
    guess: Guess
    place: int
    """Where it leaves the guess."""
    target: Target | None = None
    timing_log_odds: float = 0.0
    """The part of `log_odds` that says how well the onset's time was foretold."""
    due: float = 0.0
    """The seconds from the guess's place to the target."""
    period_variance: float = 0.0
    time_variance: float = 0.0
    misfit: float = 0.0
    """The squared error, in variances."""


class Guess(Struct, gc=False):
    time: float
    """When its `place` was."""
    period: float
    home_period: float
    period_variance: float
    """That of the period's log."""
    looseness: float
    """The player's variances, as a share of the loosest."""
    log_odds: float
    habits: list[float]
    """For each tick, how often it has lately had an onset."""
    place: int = 0
    """In ticks after the beat."""
    accent_weight: float = 0.0
    """How much the last onset's accent counts for it."""

    @property
    def next_beat(self) -> float:
        return self.time + (1 - self.place / TICKS) * self.period

    @property
    def standard_error(self) -> float:
        """That of `next_beat`, in seconds."""
        wander = TIME_VARIANCE_PER_SECOND * (self.next_beat - self.time)
        return sqrt(self.looseness * (_TWO_ONSETS_VARIANCE + wander))

    def moves(self, onset: float, accent: float, prior: float, cutoff: float) -> list[Move]:
        """The ways to take an onset whose log-odds, counted from `prior`, reach `cutoff`."""
        looseness, elapsed, tick = self.looseness, onset - self.time, self.period / TICKS
        drift = LOG_PERIOD_VARIANCE_PER_SECOND * looseness
        moves = []
        for target in targets(self.place, int(elapsed / tick) if elapsed > 0.0 else 0):
            due, place = target.ticks * tick, target.place
            error, period_variance = elapsed - due, self.period_variance + drift * due
            variance = (
                looseness * (_TWO_ONSETS_VARIANCE + TIME_VARIANCE_PER_SECOND * due)
                + due * due * period_variance
            )
            misfit = error * error / (variance * LATE_VARIANCE_FACTOR if error > 0.0 else variance)
            timing = (
                log((HABIT_SHARE * self.habits[place] + _USUAL_CHANCE[place]) / sqrt(variance))
                - _TAIL_POWER * log1p(misfit / DEGREES_OF_FREEDOM)
                + target.skip_log_odds
            )
            total = prior + timing + (accent * target.accent_weight + target.beat_log_odds)
            if total >= cutoff:
                moves.append(
                    Move(total, self, place, target, timing, due, period_variance, variance, misfit)
                )
        total = prior + (ORNAMENT_LOG_ODDS + accent * self._ornament_weight(onset))
        if total >= cutoff:
            moves.append(Move(total, self, self.place))
        return moves

    def after(self, move: Move, onset: float, log_odds: float) -> Guess:
        """What this guess becomes by one of its moves."""
        target, due = move.target, move.due
        if target is None:
            return replace(self, log_odds=log_odds, accent_weight=self._ornament_weight(onset))
        error = onset - self.time - due
        trust = (DEGREES_OF_FREEDOM + 1) / (DEGREES_OF_FREEDOM + move.misfit)  # less in an outlier
        gain = min(trust, 1.0) * due * move.period_variance / move.time_variance
        period = self.period * exp(gain * error)
        if not SHORTEST_PERIOD_SECONDS <= period <= LONGEST_PERIOD_SECONDS:
            period = min(max(period, SHORTEST_PERIOD_SECONDS), LONGEST_PERIOD_SECONDS)
        home = self.home_period
        home += min(HOME_DRIFT_PER_SECOND * due, 1.0) * (period - home)
        looseness = self.looseness * (1.0 + LOOSENESS_RATE * (trust * move.misfit - 1.0))
        habits, kept = self.habits.copy(), 1.0 - HABIT_RATE
        for place in target.passed:
            habits[place] *= kept
        habits[target.place] += HABIT_RATE
        return Guess(
            onset - error * ONSET_VARIANCE * self.looseness / move.time_variance,
            period + min(RETURN_PER_SECOND * due, 1.0) * (home - period),
            home,
            move.period_variance * (1.0 - gain * due),
            min(max(looseness, LEAST_LOOSENESS), 1.0),
            log_odds,
            habits,
            target.place,
            target.accent_weight,
        )

    def _ornament_weight(self, onset: float) -> float:
        return ACCENT_WEIGHT[self.place] if onset - self.time < ROLL_SECONDS else 0.0
