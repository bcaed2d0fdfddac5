"""How well a motive could begin on a note."""

from math import log2

from motivic.note import Note


def cut(before: Note | None, note: Note) -> float:
    """Motives are smaller than phrases, so any wait that closes a local group counts too."""
    if before is None:
        return 1.0
    if not (note.ioi and before.ioi):
        return note.boundary
    longer = min(1.0, max(0.0, log2(note.ioi / before.ioi) / 2))
    rest = 0.0 if before.key_up is None else (note.onset - before.key_up) / note.ioi
    rest = min(1.0, max(0.0, 3 * (rest - 0.25)))
    return 1 - (1 - note.boundary) * (1 - 0.5 * longer) * (
        1 - 0.5 * rest * min(1.0, 2 * longer + 0.3)
    )
