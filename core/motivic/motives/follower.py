"""Follows a line along a model: the variation matrix (Wilder, 5.1), one column for each note.

Only the best cell of a column is kept, and only the last few columns, so a note costs the same
however long the model is. A step may leap over added or missing notes, as the syntagmatic network
does; its interval and its time are then the sums of those that it spans.
"""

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
        pace = pace_of(model[0], model[last], played[0], played[last])
        self.best: Cell = last / 2, last, last, 0.0, pace
        self.latest = self.best
        self._cells = [self.best]
        self._skips = MOST_SKIPPED if variants else 0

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
            shifted = note.pitch - played[k].pitch + model[j].pitch
            for to in range(j + 1, min(len(model), j + 2 + min(self._skips, added + 1))):
                skipped = max(added, to - j - 1)
                if skipped and not note.drum and abs(model[to].pitch - shifted) > 1:
                    continue  # a leap must land on the right note, so spare the comparison
                likeness, gain, own = compare(
                    model[j], model[to], played[k], note, pace if k else None
                )
                if skipped and (likeness < DIATONIC or (not k and to > 1)):
                    continue
                total = score + likeness - 0.5 - skipped / 2
                if found is None or total > found[0]:
                    if own is not None:
                        own = pace + PACE_ADAPTATION * (own - pace) if k else own
                    elif k == 1:  # the first step set the pace, and may have misled
                        own = pace_of(model[j], model[to], played[k], note)
                    evidence = bits + gain - SKIP_BITS * skipped
                    found = total, to, at, evidence, pace if own is None else own
                if likeness == EXACT:
                    break
        if found is None:
            return False
        self.latest = found
        cells.append(found)
        if len(cells) > self._skips + 1:
            del cells[0]
        if found[0] >= self.best[0]:
            self.best = found
            return True
        # The longer it has held, the longer a stray passage is put up with.
        patience = min(MOST_PATIENCE, 1.0 + self.best[0] / 4) if self._skips else 0.0
        return self.best[0] - max(cells)[0] <= patience and at - self.best[2] <= 4 * patience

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
