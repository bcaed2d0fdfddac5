"""The longest recent repeat within a line: a hint for the phrase model.

It is kept apart from the constructs so that no setting of the miner changes what that model sees.
"""

from motivic.note import Note

LONGEST = 16
RECENT = (1 << 256) - 2
"""Here bit d stands for the note d places back."""


class Repeats:
    def __init__(self) -> None:
        self._seen: dict[int, tuple[int, int]] = {}
        self._by_length: list[int] = []

    def hear(self, before: Note, note: Note) -> None:
        interval = note.pitch - before.pitch
        same, index = self._seen.get(interval, (0, note.index))
        same = (same << min(note.index - index, 256)) & RECENT
        self._seen[interval] = same | 1, note.index
        by_length = [same] if same else []
        for shorter in self._by_length[: LONGEST - 1]:
            if not (longer := shorter & same):
                break
            by_length.append(longer)
        self._by_length = by_length
        if by_length:
            note.repeat_length = len(by_length)
            note.repeat_distance = (by_length[-1] & -by_length[-1]).bit_length() - 1
