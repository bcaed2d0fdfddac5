"""How well a motive could begin on a note."""

from math import log2, sqrt

from motivic.note import Note


def cut(before: Note | None, note: Note, boundary: float) -> float:
    """Motives are smaller than phrases, so a faint boundary counts, as does a long note or a rest.

    Each is a separate chance, and the last two are at best an even one.
    """
    if before is None:
        return 1.0
    none = 1 - sqrt(boundary)
    if note.ioi > before.ioi > 0:
        longer = min(1.0, log2(note.ioi / before.ioi) / 2)
        none *= 1 - longer / 2
        if before.key_up is not None:
            silent = (note.onset - before.key_up) / note.ioi
            none *= 1 - min(1.0, max(0.0, 3 * (silent - 0.25))) * min(0.5, longer)
    return 1 - none
