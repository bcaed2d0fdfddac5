"""The cost function of the variation matrix (Wilder, 5.1), as a log-likelihood ratio.

Say a model goes up a fifth after half a second, which one melodic step in fifty does, and that
pitch has not come lately. Played on time, the step earns log(50) = 3.9. If the accompaniment plays
that pitch twice a second, it had a chance of 0.4 of being there anyway, and the step earns 0.8.
Notes that the model does not have cost nothing, so accompaniment and ornaments fall away.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, log
from operator import attrgetter

from motivic.align.history import Heard
from motivic.align.model import OUTLINE_NOTES, SIZES, Model

SPREAD, JITTER = 0.14, 0.12
"""A wait is usually off by this share of itself and `JITTER` seconds, and now and then by more."""
PACE_MEMORY = 0.7
"""How much of the earlier steps' weight in the tempo is left after each step."""
ALTERED, OCTAVE, WRONG, MISSING = (1.3, 0.2), (3.0, 0.5), (4.0, 1.0), (3.0, 1.0)
"""What a note costs, in evidence and in errors, if it is a semitone off as the key asks, in another
octave, up to a tone off, or not there."""
NEAR = frozenset([-12, -2, -1, 0, 1, 2, 12])
"""The semitones by which a note may be off."""
ADDED_COST, UNLINKED_COST = 0.8, 0.7
"""For passing over notes of the same line, and for a note that seems to be in another voice."""
TIMING_ERROR = 0.12
"""The errors counted for each nat of mistiming beyond the first."""
TICK = 0.001
"""Keeps the ratio of two times finite."""

EVIDENCE = attrgetter("evidence")


@dataclass(slots=True, eq=False)
class Cell:
    """The best way found of reaching one place of a model."""

    place: int
    heard: Heard
    evidence: float
    errors: float
    shift: int
    """Semitones from the model's note to this one."""
    key: int
    """The latest shift that two notes in a row have had."""
    played: float
    written: float
    """The recent steps' seconds, as played and in the model."""
    previous: Cell | None

    @property
    def pace(self) -> float:
        """Above 1 when slower than the model."""
        return self.played / self.written

    @property
    def is_sound(self) -> bool:
        """Whether the step to it was about right."""
        return self.previous is None or self.errors < self.previous.errors + 0.5


def take_run(model: Model, place: int, run: Sequence[Heard], *, variants: bool) -> Cell:
    """Take a run of notes for the model's from this place on, one for one."""
    steps = min(len(run), OUTLINE_NOTES) - 1
    played = run[steps].onset - run[0].onset + TICK
    written = model.onsets[place + steps] - model.onsets[place] + TICK
    shift = 0 if model.drum else run[0].pitch - model.pitches[place]
    cell = Cell(place, run[0], 0.0, 0.0, shift, shift, played, written, None)
    for heard in run[1:]:
        cell = step(model, cell, cell.place + 1, heard, -inf, variants) or _instead(cell, heard)
    return cell


def step(
    model: Model, cell: Cell, place: int, heard: Heard, least: float, variants: bool
) -> Cell | None:
    """Go on to a later or an earlier place by this note, if the evidence then beats `least`."""
    before, wanted = cell.heard, model.pitches[place]
    shift = heard.pitch - wanted
    off = shift - cell.key
    if shift == cell.shift or not off:
        cost = errors = 0.0
    elif model.drum:
        return None
    elif -2 < off < 2 and alike(heard.pitch - before.pitch, wanted - model.pitches[cell.place]):
        cost, errors = ALTERED
    elif variants and off in NEAR:
        cost, errors = WRONG if -3 < off < 3 else OCTAVE
    else:
        return None
    if place > cell.place:
        chance, linked = model.chances[place], before in heard.links
    else:
        chance, linked = model.chances[place + 1], heard in before.links
    missing = abs(place - cell.place) - 1
    evidence = cell.evidence - cost - MISSING[0] * missing - (0 if linked else UNLINKED_COST)
    a, b = before.note, heard.note
    if a.line == b.line and a.line is not None and abs(a.index - b.index) > 1 + missing:
        evidence -= ADDED_COST
    if evidence - log(chance) <= least:  # even if it is dead on time
        return None
    played = abs(heard.onset - before.onset)
    written = abs(model.onsets[place] - model.onsets[cell.place])
    due = written * cell.played / cell.written + JITTER
    off_time = mistiming((played + JITTER) / due, SPREAD)
    chance += 2.5 * SPREAD * due * heard.rate  # the width of that curve, by the pitch's rate
    evidence -= log(chance) + off_time
    if evidence <= least:
        return None
    errors += cell.errors + missing + (TIMING_ERROR * (off_time - 1) if off_time > 1 else 0)
    played += cell.played * PACE_MEMORY + TICK
    written += cell.written * PACE_MEMORY + TICK
    key = shift if shift == cell.shift else cell.key
    return Cell(place, heard, evidence, errors, shift, key, played, written, cell)


def mistiming(ratio: float, spread: float) -> float:
    """What a wait costs that is this many times its due: Student's t, 3 degrees of freedom."""
    deviation = log(ratio) / spread
    return 2 * log(1 + deviation * deviation / 3)


def _instead(cell: Cell, heard: Heard) -> Cell:
    """The next place, with a note that is nothing like the model's."""
    evidence, errors = cell.evidence - WRONG[0] / 2, cell.errors + WRONG[1]
    shift, key = cell.shift, cell.key
    return Cell(
        cell.place + 1, heard, evidence, errors, shift, key, cell.played, cell.written, cell
    )


def alike(a: int, b: int) -> bool:
    """Whether two intervals are one size on the staff. A tritone may be a fourth or a fifth."""
    return SIZES[a] == SIZES[b] or a % 12 == 6 or b % 12 == 6
