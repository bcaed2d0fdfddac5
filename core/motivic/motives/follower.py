"""Follows a line along a model: the variation matrix (Wilder, 5.1), one column for each note.

Only the best cell of a column is kept, and only the last few columns, so a note costs the same
however long the model is. A step may leap over added or missing notes, as the syntagmatic network
does; its interval and its time are then the sums of those that it spans.
"""

from collections.abc import Sequence
from math import log2
from typing import TypeAlias

from motivic.descriptions.dimensions import staff_steps
from motivic.note import Note

EXACT, DIATONIC, CONTOUR, RHYTHM = 1.0, 0.9, 0.6, 0.15
"""A step's likeness when it keeps its rhythm and its interval, its size on the staff, its
direction, or nothing more."""
OUT_OF_TIME = 0.6
"""The share of that likeness that is left when the interval is kept but the rhythm is not."""
TIME_TOLERANCE, JITTER = 0.3, 0.025
"""In doublings, and beyond that, in seconds."""
MOST_SKIPPED = 3
INTERVAL_BITS = (3.0, 2.3, 2.3, 3.5, 3.5, 4.3, 4.5, 4.5, 5.0)
"""Roughly what an interval tells, by its size: small ones are common in any melody."""
CONTOUR_BITS, EVEN_BITS, UNEVEN_BITS = 1.0, 0.7, 2.5

Cell: TypeAlias = tuple[float, int, int, float, float]
"""The score so far, positions in the model and in what was played, bits of evidence, and the
doublings by which the playing is slower. A step scores its likeness, less a half."""


def interval_bits(semitones: int) -> float:
    return INTERVAL_BITS[min(abs(semitones), 8)]


def rhythm_bits(before: Note, note: Note) -> float:
    return EVEN_BITS if 0.8 * before.ioi < note.ioi < 1.25 * before.ioi else UNEVEN_BITS


class Follower:
    __slots__ = ("_cells", "_skips", "best", "model", "played")

    def __init__(self, model: Sequence[Note], played: list[Note], *, variants: bool) -> None:
        """`played` is already known to match the model's first notes."""
        self.model, self.played = model, played
        last, pace = len(played) - 1, 0.0
        if last:
            pace = log2(
                (played[last].onset - played[0].onset + 1e-6)
                / (model[last].onset - model[0].onset + 1e-6)
            )
        self.best: Cell = last / 2, last, last, 0.0, pace
        self._cells = [self.best]
        self._skips = MOST_SKIPPED if variants else 0

    @property
    def latest(self) -> Cell:
        return self._cells[-1]

    def hear(self, note: Note) -> bool:
        """Take the next note, and say whether the model can still be followed."""
        model, played, cells = self.model, self.played, self._cells
        played.append(note)
        at = len(played) - 1
        found: Cell | None = None
        for score, j, k, bits, pace in reversed(cells):
            added = at - k - 1
            if found and found[0] >= score + 0.5 - added / 2:
                continue
            a, before = model[j], played[k]
            interval, time = note.pitch - before.pitch, note.onset - before.onset + 1e-6
            for to in range(j + 1, min(len(model), j + 2 + min(self._skips, added + 1))):
                b = model[to]
                skipped = max(added, to - j - 1)
                drift = log2(time / (b.onset - a.onset + 1e-6)) - pace
                in_time = not k or abs(drift) < TIME_TOLERANCE + JITTER / time
                wanted = b.pitch - a.pitch
                if note.drum:
                    likeness = EXACT if note.pitch == b.pitch else 0.0
                elif interval == wanted:
                    likeness = EXACT
                elif interval * wanted <= 0:
                    likeness = RHYTHM
                elif abs(interval - wanted) == 1 and alike_on_staff(interval, wanted):
                    likeness = DIATONIC
                else:
                    likeness = CONTOUR
                if skipped and not (k and in_time and likeness >= DIATONIC):
                    continue
                if likeness >= DIATONIC:
                    gain = interval_bits(wanted)
                else:
                    gain = CONTOUR_BITS if likeness == CONTOUR else -2.0
                if not in_time:
                    likeness = likeness * OUT_OF_TIME if likeness >= DIATONIC else 0.0
                    gain -= 2.0
                elif k:
                    gain += rhythm_bits(a, b)
                total = score + likeness - 0.5 - skipped / 2
                if found is None or total > found[0]:
                    # The first step sets the pace; the second may show that it misled.
                    trust = 1.0 if not k or (k == 1 and not in_time) else 0.4 * in_time
                    found = total, to, at, bits + gain - 2.0 * skipped, pace + trust * drift
                if likeness == EXACT:
                    break
        if found is None:
            return False
        cells.append(found)
        if len(cells) > self._skips + 1:
            del cells[0]
        if found[0] >= self.best[0]:
            self.best = found
            return True
        # The longer it has held, the longer a stray passage is put up with.
        patience = min(4.0, 1.0 + self.best[0] / 4) if self._skips else 0.0
        return self.best[0] - max(cells)[0] <= patience and at - self.best[2] <= 4 * patience


def alike_on_staff(a: int, b: int) -> bool:
    """A tritone may be a fourth or a fifth."""
    return staff_steps(a) == staff_steps(b) or a % 12 == 6 or b % 12 == 6


def similarity(cell: Cell) -> float:
    """The mean likeness of the steps, from 0 to 1."""
    score, j, k, _, _ = cell
    return min(1.0, max(0.0, 0.5 + score / max(1, j, k)))
