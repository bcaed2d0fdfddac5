"""Long repeats, from a theme to a section, grown one note at a time (Wilder, 5.4).

A construct ends at the first wrong note. So once one is long, the line is followed along the
earlier occurrence instead, which bears with a slip or a changed bar.
"""

from motivic.miner import Line, Memory
from motivic.motives.candidates import Candidate, precedes
from motivic.motives.follower import Cell, Follower, similarity
from motivic.motives.sheaf import MOST_NOTES
from motivic.note import Note

SEED_STEPS, SEED_BITS = 7, 2.0
"""A construct is followed once it has this many steps, of this many bits each."""
MOST_FOLLOWED = 3
FEWEST_NOTES, LEAST_SIMILARITY = 12, 0.87
EDGE, NOTE_WORTH = 8, 0.05
"""Up to this many notes may go from each end, for a better cut. Each is worth this much cut."""


class Passages:
    """The long repeats that one line is in."""

    def __init__(self, memory: Memory, *, variants: bool) -> None:
        self.followers: list[Follower] = []
        self._memory, self._variants = memory, variants

    def hear(self, line: Line) -> list[Candidate]:
        """Take the line's latest note, and return the passages that it ends."""
        ended, before = [], self.followers
        self.followers = []
        for follower in before:
            if not follower.hear(line.notes[-1]):
                ended += passage(follower, follower.best)
            elif follower.latest[1] == len(follower.model) - 1:
                ended += passage(follower, follower.latest)
            else:
                self.followers.append(follower)
        freed = len(self.followers) < len(before)
        for places, (bits, length, _, _, reduced, _) in line.constructs[-1].items():
            long = length == SEED_STEPS or (freed and length > SEED_STEPS)
            if long and not reduced and bits > SEED_BITS * length:
                self._follow(line.notes, *self._memory.locate(places.bit_length() - 1), length)
        return ended

    def close(self) -> list[Candidate]:
        followers, self.followers = self.followers, []
        return [found for follower in followers for found in passage(follower, follower.best)]

    def _follow(self, notes: list[Note], other: list[Note], end: int, steps: int) -> None:
        """Follow the repeat whose earlier occurrence has come as far as `other[end]`."""
        if len(self.followers) == MOST_FOLLOWED or any(
            abs(f.model[f.latest[1]].index - other[end].index) < 4 for f in self.followers
        ):
            return
        last = len(notes) - 1
        steps = min(steps, last, end, MOST_NOTES - 2)
        if not precedes(other, end - steps, end + 2, notes, last - steps):
            return  # a doubling, or a repeat that has caught up with itself and been told
        if steps > SEED_STEPS and other is not notes and len(other) - end < FEWEST_NOTES:
            return  # a close echo, whose model would run out again and again
        head = max(
            range(steps, max(steps - EDGE, steps // 2), -1),
            key=lambda back: notes[last - back].cut + other[end - back].cut + NOTE_WORTH * back,
            default=0,
        )
        stop = min(end - head + MOST_NOTES, last - head if other is notes else len(other))
        if head and stop > end + 1:
            # The construct may rest on weak steps, so its last few are gone over again.
            trusted = last + 1 - min(head, SEED_STEPS)
            follower = Follower(
                other[end - head : stop], notes[last - head : trusted], variants=self._variants
            )
            if all(map(follower.hear, notes[trusted:])):
                self.followers.append(follower)


def passage(follower: Follower, cell: Cell) -> list[Candidate]:
    """What was followed, taken back to a boundary, if it is long and close enough."""
    _, j, k, _, _ = cell
    model, played = follower.model, follower.played

    def fit(back: int) -> float:
        after = played[k + 1 - back].cut if k + 1 - back < len(played) else 1.0
        other = model[j + 1 - back].cut if j + 1 - back < len(model) else 1.0
        return after + other - NOTE_WORTH * back

    back = max(range(min(EDGE, min(j, k) // 3)), key=fit, default=0)
    if min(j, k) - back + 1 < FEWEST_NOTES or similarity(cell) < LEAST_SIMILARITY:
        return []
    return [Candidate(played[: k + 1 - back], list(model[: j + 1 - back]))]
