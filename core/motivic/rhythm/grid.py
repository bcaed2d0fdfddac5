"""The places in a beat, and those that an onset may have reached.

A beat has 24 ticks. Its places are those of its sixths and its eighths; swing is heard as two
thirds. An onset 13 ticks after the beat is tried as the half beat (12), and as ticks 15 and 16.
"""

from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from math import log1p

TICKS = 24
"""In a beat, as in MIDI clock."""
HALF_BEAT = TICKS // 2

PLACES = (
    {0: 0.64, HALF_BEAT: 0.22}
    | dict.fromkeys((8, 16), 0.045)
    | dict.fromkeys((4, 20), 0.035)
    | dict.fromkeys((3, 9, 15, 21), 0.012)
    | dict.fromkeys((6, 18), 0.006)
)
"""Each with the chance that a beat has an onset there."""
USUALLY_PLAYED = [PLACES.get(tick, 0.0) for tick in range(TICKS)]
ACCENT_WEIGHT = [{0: 1.0, HALF_BEAT: 0.17}.get(tick, 0.0) for tick in range(TICKS)]
"""For each tick, how much an accent there counts."""
ON_BEAT_LOG_ODDS = 0.85

# An onset is tried at the places on either side of it, and at all that are this near.
NEAR_TICKS = 3
NEAR_HALF_BEAT_TICKS = 8
"""For a beat or a half beat."""

_SILENT_BEFORE = [0.0, *accumulate(log1p(-chance) for chance in USUALLY_PLAYED)]
"""For each tick, the log of the chance that the beat has no onset before it."""
SILENT_BEAT_LOG_ODDS = _SILENT_BEFORE[TICKS]


@dataclass(frozen=True, slots=True)
class Target:
    """A later place, as seen from an earlier one."""

    ticks: float
    """How far ahead it lies."""
    place: int
    passed: tuple[int, ...]
    """The places on the way, and itself."""
    skip_log_odds: float
    """That those on the way had no onset."""
    beat_log_odds: float
    accent_weight: float


@lru_cache(maxsize=4096)
def targets(start: int, elapsed_ticks: int) -> tuple[Target, ...]:
    """The places to try for an onset that comes so many whole ticks after the place `start`."""
    beats, tick = divmod(start + elapsed_ticks, TICKS)
    ends = [beats * TICKS + place for place in _PLACES_NEAR[tick]]
    return tuple([_target(start, end) for end in ends if end > start])


@lru_cache(maxsize=1024)
def _target(start: int, end: int) -> Target:
    beats, place = divmod(end, TICKS)
    on_the_way = {tick % TICKS for tick in range(start + 1, end + 1)}
    skipped = beats * SILENT_BEAT_LOG_ODDS + _SILENT_BEFORE[place] - _SILENT_BEFORE[start + 1]
    return Target(
        ticks=float(end - start),
        place=place,
        passed=tuple(on_the_way & PLACES.keys()),
        skip_log_odds=skipped,
        beat_log_odds=0.0 if place else ON_BEAT_LOG_ODDS,
        accent_weight=ACCENT_WEIGHT[place],
    )


def _places_near(tick: int) -> list[int]:
    """For an onset between this tick and the next. They may lie in the next beat."""
    places = [beat * TICKS + place for beat in (0, 1) for place in PLACES]
    sides = max(p for p in places if p <= tick), min(p for p in places if p > tick)
    near = [
        place
        for place in places
        if abs(place - tick - 0.5) < (NEAR_TICKS if place % HALF_BEAT else NEAR_HALF_BEAT_TICKS)
    ]
    return sorted({*sides, *near})


_PLACES_NEAR = [_places_near(tick) for tick in range(TICKS)]
