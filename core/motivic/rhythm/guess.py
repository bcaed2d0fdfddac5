"""One guess at the beat: a tempo, and the place in the beat that the playing has reached.

A move to another place is likely if the time is right, and if that place is often played and those
skipped are not. A Kalman filter then corrects the tempo.

With a period of 0.5 s and the last onset on the beat, one 0.27 s later is best taken for the half
beat, 0.02 s late, and the period grows a little. A guess with a period of 0.8 s takes it for a
triplet, which is rare, and so falls behind.

Each guess learns how exact the player is, so that a sequencer is held to milliseconds and a pianist
is followed through rubato.
"""

from dataclasses import dataclass
from itertools import accumulate
from math import exp, log, log1p
from typing import NamedTuple

TICKS = 24
"""In a beat, as in MIDI clock."""
USUALLY_PLAYED = {0: 0.64, 12: 0.22, 8: 0.045, 16: 0.045, 4: 0.035, 20: 0.035}
USUALLY_PLAYED |= dict.fromkeys((3, 9, 15, 21), 0.012) | dict.fromkeys((6, 18), 0.006)
"""The places in a beat, each with the chance of an onset. Swing is heard as two thirds."""
HABIT, LEARNING = 0.27, 0.1
"""How far what the player has lately played counts against that, and how fast it is learnt."""
STRENGTH = [1.0 if tick == 0 else 0.17 if tick == TICKS // 2 else 0.0 for tick in range(TICKS)]
"""How much of an accent each place expects."""

JITTER, WANDER, DRIFT = 0.0042**2, 0.037**2, 0.041**2
"""The variances of the freest playing: of one onset and, for each second, of the time and of the
period's log."""
TAILS, LATE = 5.0, 3.3
"""Errors follow Student's t with these degrees of freedom, and this much more variance if late."""
MOST_EXACT, EXACTNESS_RATE = 0.01, 0.043
"""The least share of those variances that a guess may learn, and how fast."""
HOMING, SETTLING = 0.25, 0.07
"""For each second, how far the tempo returns to its home, and how far the home follows."""
SHORTEST, LONGEST = 0.22, 1.5
"""Periods, in seconds."""

_SKIPPED = [0.0, *accumulate(log1p(-USUALLY_PLAYED.get(tick, 0.0)) for tick in range(TICKS))]
"""For each tick, the log of the chance that the beat has no onset before it."""
SILENT_BEAT = _SKIPPED[-1]


def _worth_trying(tick: int) -> set[int]:
    """Just after this tick: the places on either side, and the nearest beat and half beat."""
    places = [place + TICKS * beat for beat in (0, 1) for place in USUALLY_PLAYED]
    sides = max(p for p in places if p <= tick), min(p for p in places if p > tick)
    common = [p for p in places if abs(p - tick - 0.5) < (3 if p % 12 else 8)]
    return {*sides, *common}


_WORTH_TRYING = [sorted(_worth_trying(tick)) for tick in range(TICKS)]


class Move(NamedTuple):
    """An onset, taken for the place so many `ticks` on, which was `due` after so many seconds."""

    odds: float
    """By its timing alone."""
    ticks: int
    due: float
    doubt: float
    variance: float
    misfit: float
    """The squared error, in variances."""


@dataclass(slots=True)
class Guess:
    time: float
    """When its `place` was."""
    period: float
    home: float
    """The period that it returns to."""
    doubt: float
    """The variance of the period's log."""
    freedom: float
    """Its share of the variances."""
    odds: float
    played: list[float]
    """By tick, how often there has been an onset."""
    place: int = 0
    strength: float = 0.0
    """How much of an accent it expected of the last onset."""

    @property
    def next_beat(self) -> float:
        return self.time + (1 - self.place / TICKS) * self.period

    @property
    def error(self) -> float:
        """The seconds by which `next_beat` may be out."""
        return float((self.freedom * (2 * JITTER + WANDER * (self.next_beat - self.time))) ** 0.5)

    def moves(self, onset: float) -> list[Move]:
        place, freedom, gone, tick = (
            self.place,
            self.freedom,
            onset - self.time,
            self.period / TICKS,
        )
        beats, reached = divmod(place + int(max(gone, 0.0) / tick), TICKS)
        moves = []
        for target in _WORTH_TRYING[reached]:
            if (ticks := beats * TICKS + target - place) > 0:
                due, to = ticks * tick, target % TICKS
                doubt = self.doubt + DRIFT * freedom * due
                variance = freedom * (2 * JITTER + WANDER * due) + due * due * doubt
                misfit = (gone - due) ** 2 / (variance * LATE if gone > due else variance)
                played = HABIT * self.played[to] + (1 - HABIT) * USUALLY_PLAYED[to]
                odds = log(played / variance**0.5) - (TAILS + 1) / 2 * log1p(misfit / TAILS)
                odds += (place + ticks) // TICKS * SILENT_BEAT + _SKIPPED[to] - _SKIPPED[place + 1]
                moves.append(Move(odds, ticks, due, doubt, variance, misfit))
        return moves

    def after(self, move: Move, onset: float, odds: float) -> Guess:
        """An outlier corrects it less."""
        _, ticks, due, doubt, variance, misfit = move
        error, trust = onset - self.time - due, (TAILS + 1) / (TAILS + misfit)
        gain = min(trust, 1.0) * due * doubt / variance
        period = min(max(self.period * exp(gain * error), SHORTEST), LONGEST)
        home = self.home + min(SETTLING * due, 1.0) * (period - self.home)
        freedom = self.freedom * (1 + EXACTNESS_RATE * (trust * misfit - 1))
        played, place = self.played.copy(), (self.place + ticks) % TICKS
        for tick in range(self.place + 1, self.place + 1 + min(ticks, TICKS)):
            played[tick % TICKS] *= 1 - LEARNING
        played[place] += LEARNING
        return Guess(
            onset - error * JITTER * self.freedom / variance,
            period + min(HOMING * due, 1.0) * (home - period),
            home,
            doubt * (1 - gain * due),
            min(max(freedom, MOST_EXACT), 1.0),
            odds,
            played,
            place,
            STRENGTH[place],
        )
