"""Long repeats, from a theme to a section, grown one note at a time (Wilder, 5.4).

A construct ends at the first wrong note. So once one is long, the line is followed along the
earlier occurrence instead, which bears with a slip or a changed bar.
"""

from motivic.miner import Line, Memory
from motivic.motives.candidates import Candidate
from motivic.motives.follower import Follower, similarity
from motivic.note import Note
from motivic.tune import P

LONGEST = 512
"""A longer repeat is told as several sections."""
EDGE = 8


class Passage:
    """The long repeat that one line is in, if any."""

    def __init__(self, memory: Memory) -> None:
        self.follower: Follower | None = None
        self._memory = memory
        self._origin = 0
        """The index at which the followed construct began."""
        self._floor = 0
        """No passage starts before this index, where the last one ended."""

    def hear(self, line: Line) -> Candidate | None:
        """Take the line's latest note, and return the passage that it ends."""
        ended, follower = None, self.follower
        if follower:
            alive = follower.hear(line.notes[-1])
            if follower.latest[1] == len(follower.model) - 1 and alive:
                ended = self.close(trimmed=False)
                self._floor = line.notes[-1].index + 1
            elif not alive:
                ended = self.close()
        self._seed(line)
        return ended

    def close(self, *, trimmed: bool = True) -> Candidate | None:
        follower, self.follower = self.follower, None
        if follower is None:
            return None
        cell = follower.best if trimmed else follower.latest
        _, j, k, _, _ = cell
        model, played = follower.model, follower.played

        def fit(back: int) -> float:
            after = played[k + 1 - back].cut if k + 1 - back < len(played) else 1.0
            other = model[j + 1 - back].cut if j + 1 - back < len(model) else 1.0
            return after + other - P.pkeep * back

        back = max(range(min(EDGE, min(j, k) // 3)), key=fit, default=0) if trimmed else 0
        if min(j, k) - back + 1 < P.plen or similarity(cell) < P.psim:
            return None
        return Candidate(played[: k + 1 - back], list(model[: j + 1 - back]))

    def _seed(self, line: Line) -> None:
        notes, index = line.notes, line.notes[-1].index
        best, origin = 0, self._origin if self.follower else index - P.seed + 2
        for places, (bits, length, start, _, _) in line.constructs[-1].items():
            if (
                length >= P.seed
                and max(start, self._floor + 1) < origin
                and start + length - 1 == index
                and bits > P.seedbits * length
            ):
                best, origin = places, max(start, self._floor + 1)
        if not best:
            return
        steps = min(index - origin + 1, len(notes) - 1, LONGEST - 2)
        place = best.bit_length() - 1
        other, end = self._memory.locate(place)
        steps = min(steps, end)
        first, other_first = len(notes) - 1 - steps, end - steps
        head = max(
            range(min(EDGE, steps // 2 + 1)),
            key=lambda i: notes[first + i].cut + other[other_first + i].cut - P.pkeep * i,
        )
        first, other_first = first + head, other_first + head
        stop = min(other_first + LONGEST, first if other is notes else len(other))
        if stop > end + 1:
            self.follower = Follower(other[other_first:stop], notes[first:], variants=True)
            self._origin = origin
