"""How alike two steps are, and how much their likeness tells: the variation matrix's cost.

Likeness runs from 0 to 1. Evidence is in bits: how much likelier such an agreement is in a return
of a motive than in other music.
"""

from math import log2

from motivic.descriptions.dimensions import staff_steps
from motivic.note import Note

EXACT, DIATONIC, NEAR, CONTOUR, RHYTHM = 1.0, 0.9, 0.75, 0.6, 0.15
"""For a step in time that keeps its interval, its size on the staff, roughly its size, its
direction, or nothing else."""
FARTHEST = 9
"""Intervals that differ by more semitones than this do not even count as the same direction."""
OUT_OF_TIME = 0.4
"""The share of the first two that is left if the rhythm differs."""

INTERVAL_BITS = (3.0, 2.3, 2.3, 3.5, 3.5, 4.3, 4.5, 4.5, *[5.0] * 120)
"""By size in semitones: small intervals are common in any melody."""
PAD_BITS, NEAR_BITS, CONTOUR_BITS, WRONG_BITS = 2.0, 2.0, 1.0, -2.0
EVEN_BITS, UNEVEN_BITS = 0.7, 2.5
SAME_TEMPO_BITS, OTHER_TEMPO_BITS = 2.0, -5.0

TIME_TOLERANCE, SAME_TEMPO = 0.3, 0.45
"""In doublings."""
JITTER = 0.025
"""Widens both, the more so the shorter the step."""
TICK = 1e-6
"""Keeps the ratio of two times finite."""


def rhythm_bits(before: Note, note: Note) -> float:
    return EVEN_BITS if 0.8 * before.ioi < note.ioi < 1.25 * before.ioi else UNEVEN_BITS


def compare(
    a: Note, b: Note, before: Note, note: Note, pace: float | None
) -> tuple[float, float, float | None]:
    """Compare a model's step from `a` to `b` with one played from `before` to `note`.

    `pace` is the doublings by which the playing is slower, if a step has shown that yet. Return
    the likeness, the evidence, and this step's own pace, or None if it is out of time.
    """
    interval, wanted = note.pitch - before.pitch, b.pitch - a.pitch
    if note.drum:
        likeness, bits = (EXACT, PAD_BITS) if note.pitch == b.pitch else (0.0, WRONG_BITS)
    elif interval == wanted:
        likeness, bits = EXACT, INTERVAL_BITS[abs(wanted)]
    elif interval * wanted <= 0 or abs(interval - wanted) > FARTHEST:
        likeness, bits = RHYTHM, WRONG_BITS
    elif abs(interval - wanted) == 1 and alike_on_staff(interval, wanted):
        likeness, bits = DIATONIC, INTERVAL_BITS[abs(wanted)] - 0.5
    elif 2 * abs(interval - wanted) <= abs(wanted):
        likeness, bits = NEAR, NEAR_BITS
    else:
        likeness, bits = CONTOUR, CONTOUR_BITS
    time = note.onset - before.onset + TICK
    own = log2(time / (b.onset - a.onset + TICK))
    if pace is None:
        same = abs(own) < SAME_TEMPO + JITTER / time
        return likeness, bits + (SAME_TEMPO_BITS if same else OTHER_TEMPO_BITS), own
    if abs(own - pace) < TIME_TOLERANCE + JITTER / time:
        return likeness, bits + rhythm_bits(a, b), own
    return likeness * OUT_OF_TIME * (likeness >= DIATONIC), bits + WRONG_BITS, None


def alike_on_staff(a: int, b: int) -> bool:
    """A tritone may be a fourth or a fifth."""
    return staff_steps(a) == staff_steps(b) or a % 12 == 6 or b % 12 == 6


def pace_of(a: Note, b: Note, first: Note, last: Note) -> float:
    return log2((last.onset - first.onset + TICK) / (b.onset - a.onset + TICK))
