"""The parametric space (Lartillot, Fig. 11.1). A new dimension is a new row of `DIMENSIONS`.

The hierarchy needs no links: equal intervals have equal contours, so the miner finds the notes with
one among the notes with the other.

After C4 and D4, half a second apart, an F4 one second later has interval 3, diatonic_interval 2 (a
third), contour 1 (up) and rhythm 1 (a longer wait than the last).
"""

import math
from bisect import bisect
from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from motivic.note import Note

STAFF_STEPS = (0, 1, 1, 2, 2, 3, 3, 4, 5, 5, 6, 6)
"""The usual diatonic size of each interval within the octave."""
RHYTHM_EDGES = (-1.3, -0.33, 0.33, 1.3)
"""Between the classes of rhythm, in doublings of the wait. They lie between the ratios that music
favours (1, 1.5 and 2, 3), where a player's unevenness seldom reaches them."""
STACCATO_SHARE = 0.6
"""A note held for less than this share of the time to the next is staccato."""


@cache
def staff_steps(semitones: int) -> int:
    octaves, rest = divmod(abs(semitones), 12)
    steps = 7 * octaves + STAFF_STEPS[rest]
    return steps if semitones > 0 else -steps


def diatonic_interval(before: Note, note: Note) -> int:
    """Only a tritone is left to the spelling, which errs for a while after each change of key."""
    if (semitones := note.pitch - before.pitch) % 12 != 6:
        return staff_steps(semitones)
    return note.key.staff_step(note.pitch) - note.key.staff_step(before.pitch)


def contour(before: Note, note: Note) -> int:
    return (note.pitch > before.pitch) - (note.pitch < before.pitch)


def rhythm(before: Note, note: Note) -> int | None:
    """The time to this note against the time to the last: -2 (much shorter) to 2 (much longer)."""
    ioi = note.onset - before.onset
    if not (ioi and before.ioi):
        return None
    return bisect(RHYTHM_EDGES, math.log2(ioi / before.ioi)) - 2


def articulation(before: Note, note: Note) -> int:
    """1 if the way to this note is legato. A length is only known once the note is over."""
    held = math.inf if before.key_up is None else before.key_up - before.onset
    return int(held >= STACCATO_SHARE * (note.onset - before.onset))


class Dimension(NamedTuple):
    name: str
    value: Callable[[Note, Note], int | None]
    """From the previous note and this one; None where it is unknown."""
    reach: int
    """How many earlier notes the value depends on."""
    strong: bool = False
    """Whether it says enough to carry a pattern by itself."""
    pitched: bool | None = True
    """True for pitched notes only, False for drums only, None for both."""


DIMENSIONS = (
    Dimension("pad", lambda _, note: note.sound, 0, strong=True, pitched=False),
    Dimension("pitch", lambda _, note: note.pitch, 0, strong=True),
    Dimension("pitch_class", lambda _, note: note.pitch % 12, 0, strong=True),
    Dimension("diatonic_pitch", lambda _, note: note.key.staff_step(note.pitch), 0, strong=True),
    Dimension("interval", lambda before, note: note.pitch - before.pitch, 1, strong=True),
    Dimension("interval_class", lambda a, b: (b.pitch - a.pitch) % 12, 1, strong=True),
    Dimension("diatonic_interval", diatonic_interval, 1, strong=True),
    Dimension("contour", contour, 1),
    Dimension("rhythm", rhythm, 2, pitched=None),
    Dimension("beat", lambda _, note: note.beat, 0, pitched=None),
    Dimension("accent", lambda _, note: int(note.accent), 0, pitched=None),
    Dimension("articulation", articulation, 1),
)
DIMENSION_NAMES = tuple(row.name for row in DIMENSIONS if row.pitched is not False)
STRONG = frozenset(row.name for row in DIMENSIONS if row.strong)


def select(names: Iterable[str]) -> tuple[Dimension, ...]:
    """The rows with these names. On drums, the pad stands in for any dimension of pitch."""
    wanted = set(names)
    if unknown := sorted(wanted.difference(DIMENSION_NAMES)):
        raise ValueError(f"unknown dimension {unknown[0]!r}; use {', '.join(DIMENSION_NAMES)}")
    if not wanted:
        raise ValueError("at least one dimension is needed")
    if wanted & STRONG:
        wanted.add("pad")
    return tuple(row for row in DIMENSIONS if row.name in wanted)
