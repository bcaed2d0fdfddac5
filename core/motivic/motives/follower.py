"""Follows a line along a model: the variation matrix (Wilder, 5.1), one column for each note.

Only the best cell of a column is kept, and only the last few columns, so a note costs the same
however long the model is. A step may leap over added or missing notes, as the syntagmatic network
does; its interval and its time are then the sums of those that it spans.
"""

import math
from collections.abc import Sequence
from typing import TypeAlias

from motivic.events import Occurrence
from motivic.motives.likeness import DIATONIC, EXACT, compare, pace_of
from motivic.note import Note

MOST_SKIPPED = 3
SKIP_BITS = 2.0
"""What it costs, in evidence, to explain a note away."""
PACE_ADAPTATION = 0.4
MOST_PATIENCE = 4.0
"""How far the score may fall below its best: as far as eight wholly wrong steps take it."""

Cell: TypeAlias = tuple[float, int, int, float, float]
"""The score so far, positions in the model and in what was played, bits of evidence, and the
doublings by which the playing is slower. A step scores its likeness, less a half."""


class Follower:
    __slots__ = ("_cells", "_skips", "best", "latest", "model", "played")

    def __init__(self, model: Sequence[Note], played: list[Note], *, variants: bool) -> None:
        """`played` is already known to match the model's first notes."""
        self.model, self.played = model, played
        last = len(played) - 1
        pace = pace_of(model[0], model[last], played[0], played[last]) if last else 0.0
        self.best: Cell = last / 2, last, last, 0.0, pace
        self.latest = self.best
        self._cells = [self.best]
        self._skips = MOST_SKIPPED if variants else 0

    def hear(self, note: Note) -> bool:
        """Take the next note, and say whether the model can still be followed."""
        model, played, cells = self.model, self.played, self._cells
        at, last, pitch = len(played), len(model) - 1, note.pitch
        played.append(note)
        found, most = None, -math.inf
        for score, j, k, bits, pace in reversed(cells):
            added = at - k - 1
            if score + 0.5 - added / 2 <= most:
                continue
            a, before, to = model[j], played[k], j
            # The first step cannot miss a note, since no pace is known to tell that by.
            farthest = j + 1 + (added + 1 if k and self._skips else 0)
            while to < farthest and to < last:
                to += 1
                b = model[to]
                skipped = added if added > to - j - 1 else to - j - 1
                if skipped and not (note.drum or -2 < b.pitch - a.pitch - pitch + before.pitch < 2):
                    continue  # a leap must land on the right note, so spare the comparison
                likeness, gain, own = compare(a, b, before, note, pace if k else None)
                total = score + likeness - 0.5 - skipped / 2
                if total > most and (likeness >= DIATONIC or not skipped):
                    if own is None:  # if the first step set the pace, it may have misled
                        own = pace_of(a, b, before, note) if k == 1 else pace
                    elif k:
                        own = pace + PACE_ADAPTATION * (own - pace)
                    found, most = (total, to, at, bits + gain - SKIP_BITS * skipped, own), total
                if likeness == EXACT:
                    break
        if found is None:
            return False
        self.latest = found
        cells.append(found)
        if len(cells) > self._skips + 1:
            del cells[0]
        if most >= self.best[0]:
            self.best = found
            return True
        # The longer it has held, the longer a stray passage is put up with.
        patience = min(MOST_PATIENCE, 1.0 + self.best[0] / 4) if self._skips else 0.0
        return self.best[0] - max(cells)[0] <= patience and at - self.best[2] <= 4 * patience

    def lately(self) -> float:
        """The evidence of the last few steps, in bits a step."""
        return (self.latest[3] - self._cells[0][3]) / max(1, len(self._cells) - 1)

    def expected(self) -> Occurrence:
        """The rest of the model, in the key and at the pace that it is being played in."""
        _, j, k, _, pace = self.latest
        here, now, stretch = self.model[j], self.played[k], 2**pace
        shift = 0 if now.drum else now.pitch - here.pitch
        return tuple(
            [
                (
                    round(now.onset + (note.onset - here.onset) * stretch, 3),
                    min(127, max(0, note.pitch + shift)),
                )
                for note in self.model[j + 1 :]
            ]
        )

    def wait(self) -> float:
        """How long the model's next note should take to come."""
        _, j, _, _, pace = self.latest
        return self.model[j + 1].ioi * 2**pace if j + 1 < len(self.model) else 0.0


def similarity(cell: Cell) -> float:
    """The mean likeness of the steps, from 0 to 1."""
    score, j, k, _, _ = cell
    return min(1.0, max(0.0, 0.5 + score / max(1, j, k)))
