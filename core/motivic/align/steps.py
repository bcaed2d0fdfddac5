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
from typing import NamedTuple

from motivic.align.history import Heard
from motivic.align.model import OUTLINE_NOTES, SIZES, Model


class Penalty(NamedTuple):
    """What a flaw takes from the evidence, in nats, and adds to the count of errors."""

    evidence: float
    errors: float


ALTERED = Penalty(1.3, 0.2)
"""A semitone off, as another key would ask."""
OTHER_OCTAVE = Penalty(3.0, 0.5)
WRONG = Penalty(4.0, 1.0)
"""Up to a tone off."""
MISSING = Penalty(3.0, 1.0)
NEAR = frozenset([-12, -2, -1, 0, 1, 2, 12])
"""The semitones by which a note may be off."""
SKIPPING_COST = 0.8
"""For passing over notes of the same line."""
OTHER_VOICE_COST = 0.7

# A wait is usually off by a share of itself and a fixed time, and now and then by much more.
TIMING_SPREAD = 0.14
JITTER_SECONDS = 0.12
ERRORS_PER_NAT = 0.12
"""Of mistiming, beyond the first nat."""
TEMPO_MEMORY = 0.7
"""How much of the earlier steps' weight in the tempo is left after each step."""
TINY_SECONDS = 0.001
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
    def is_accurate(self) -> bool:
        """Whether the step to it was about right."""
        return self.previous is None or self.errors < self.previous.errors + 0.5


def take_run(model: Model, place: int, run: Sequence[Heard], *, variants: bool) -> Cell:
    """Take a run of notes for the model's from this place on, one for one."""
    steps = min(len(run), OUTLINE_NOTES) - 1
    played = run[steps].onset - run[0].onset + TINY_SECONDS
    written = model.onsets[place + steps] - model.onsets[place] + TINY_SECONDS
    shift = 0 if model.drum else run[0].pitch - model.pitches[place]
    cell = Cell(place, run[0], 0.0, 0.0, shift, shift, played, written, None)
    for heard in run[1:]:
        cell = step(model, cell, cell.place + 1, heard, -inf, variants) or _substitute(cell, heard)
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
        cost, errors = WRONG if -3 < off < 3 else OTHER_OCTAVE
    else:
        return None
    if place > cell.place:
        chance, linked = model.chances[place], before in heard.links
    else:
        chance, linked = model.chances[place + 1], heard in before.links
    missing = abs(place - cell.place) - 1
    evidence = (
        cell.evidence - cost - MISSING.evidence * missing - (0 if linked else OTHER_VOICE_COST)
    )
    a, b = before.note, heard.note
    if a.line == b.line and a.line is not None and abs(a.index - b.index) > 1 + missing:
        evidence -= SKIPPING_COST
    if evidence - log(chance) <= least:  # even if it is dead on time
        return None
    played = abs(heard.onset - before.onset)
    written = abs(model.onsets[place] - model.onsets[cell.place])
    due = written * cell.played / cell.written + JITTER_SECONDS
    off_time = mistiming((played + JITTER_SECONDS) / due, TIMING_SPREAD)
    chance += 2.5 * TIMING_SPREAD * due * heard.rate  # the width of that curve, by the pitch's rate
    evidence -= log(chance) + off_time
    if evidence <= least:
        return None
    errors += cell.errors + missing + (ERRORS_PER_NAT * (off_time - 1) if off_time > 1 else 0)
    played += cell.played * TEMPO_MEMORY + TINY_SECONDS
    written += cell.written * TEMPO_MEMORY + TINY_SECONDS
    key = shift if shift == cell.shift else cell.key
    return Cell(place, heard, evidence, errors, shift, key, played, written, cell)


def mistiming(ratio: float, spread: float) -> float:
    """What a wait costs that is this many times its due: Student's t, 3 degrees of freedom."""
    deviation = log(ratio) / spread
    return 2 * log(1 + deviation * deviation / 3)


def _substitute(cell: Cell, heard: Heard) -> Cell:
    """The next place, with a note that is nothing like the model's."""
    evidence, errors = cell.evidence - WRONG.evidence / 2, cell.errors + WRONG.errors
    shift, key = cell.shift, cell.key
    return Cell(
        cell.place + 1, heard, evidence, errors, shift, key, cell.played, cell.written, cell
    )


def alike(a: int, b: int) -> bool:
    """Whether two intervals are one size on the staff. A tritone may be a fourth or a fifth."""
    return SIZES[a] == SIZES[b] or a % 12 == 6 or b % 12 == 6
