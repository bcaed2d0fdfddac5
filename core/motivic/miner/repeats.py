"""The longest recent repeat within a line: a hint for the phrase model.

It is kept apart from the constructs so that no setting of the miner changes what that model sees.
"""

from motivic.note import Note

LONGEST, FARTHEST = 16, 255


class Distances:
    """How far back each value has come in one line. Here bit d stands for d notes ago."""

    def __init__(self, farthest: int) -> None:
        self._farthest, self._in_reach = farthest, (2 << farthest) - 2
        self._seen: dict[int, tuple[int, int]] = {}

    def to_same(self, value: int, index: int) -> int:
        """Take the value of the note with this index, and return the distances to its like."""
        same, then = self._seen.get(value, (0, index))
        same = (same << index - then) & self._in_reach if index - then <= self._farthest else 0
        self._seen[value] = same | 1, index
        return same


class Repeats:
    def __init__(self) -> None:
        self._distances = Distances(FARTHEST)
        self._by_length: list[int] = []

    def hear(self, before: Note, note: Note) -> None:
        same = self._distances.to_same(note.pitch - before.pitch, note.index)
        by_length = [same] if same else []
        for shorter in self._by_length[: LONGEST - 1]:
            if not (longer := shorter & same):
                break
            by_length.append(longer)
        self._by_length = by_length
        if by_length:
            note.repeat_length = len(by_length)
            note.repeat_distance = (by_length[-1] & -by_length[-1]).bit_length() - 1
