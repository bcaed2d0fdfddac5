"""The syntagmatic network (Lartillot, section 11.4.2): connections that leap over ornaments.

A note is only known to head a local group once a longer wait has followed it, so connections into
a head are made one note late.

Five notes last 8, 1, 2, 2 and 8. The 2nd and 3rd form a group, and the 2nd to 5th a wider one.
Each head connects to the note before its group, which gives 1-3 and 1-5. The wider group's head
also connects to the head of the group that it opens with, which gives 3-5.

A meta-note is a run of notes of one pitch. The note after it connects to its first.
"""

import math
from collections import deque

from msgspec import Struct

from motivic.note import Note

LONGER_RATIO = 1.3
"""A wait must exceed another by this ratio to count as longer, which absorbs uneven playing."""


class Group(Struct, frozen=True, gc=False):
    """A local group, which ends with its head. Both are indexes of notes."""

    first: int
    head: int


class Network:
    """One voice's connections. Distances count notes, and none exceeds `reach`."""

    def __init__(self, reach: int) -> None:
        self._reach = reach
        self._groups: deque[Group] = deque(maxlen=reach)
        self._meta_notes: deque[int] = deque(maxlen=reach + 1)
        """For each recent note, the index of the first note of the same pitch in its chain."""

    def into_head(self, notes: list[Note], wait: float) -> list[int]:
        """Distances to the notes that the latest connects to, given the wait that followed it."""
        head, sources = notes[-1], set()
        longest = 0.0
        for size in range(2, min(self._reach + 1, len(notes)) + 1):
            longest = max(longest, notes[1 - size].ioi)
            if longest * LONGER_RATIO > wait:
                break
            first = notes[-size]
            if (first.ioi or math.inf) >= longest * LONGER_RATIO:
                inner_head = first.index
                for group in self._groups:
                    if group.first == first.index and inner_head < group.head < head.index:
                        inner_head = group.head
                sources |= {first.index - 1, inner_head}
                self._groups.append(Group(first.index, head.index))
        if not sources or not (distances := self._within_reach(notes, sources)):
            return []
        for distance in distances:
            if notes[-1 - distance].pitch == head.pitch:
                self._meta_notes[-1] = min(self._meta_notes[-1], self._meta_notes[-1 - distance])
        meta_notes = {self._meta_notes[-1 - distance] for distance in distances}
        if meta_notes <= sources:
            return distances
        return self._within_reach(notes, sources | meta_notes)

    def from_meta_note(self, notes: list[Note]) -> list[int]:
        """The distance to the start of the run of one pitch that the latest note leaves, if any."""
        if len(notes) > 1 and notes[-2].pitch == notes[-1].pitch:
            self._meta_notes.append(self._meta_notes[-1])
            return []
        self._meta_notes.append(notes[-1].index)
        if len(notes) == 1 or self._meta_notes[-2] == notes[-2].index:
            return []
        return self._within_reach(notes, {self._meta_notes[-2]})

    def _within_reach(self, notes: list[Note], sources: set[int]) -> list[int]:
        farthest, index = min(self._reach, len(notes) - 1), notes[-1].index
        return sorted([index - source for source in sources if 1 < index - source <= farthest])
