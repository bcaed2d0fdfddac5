"""Says how an occurrence differs from its motive's first."""

from collections.abc import Sequence
from statistics import mode

from motivic.descriptions import select
from motivic.events import Variation
from motivic.motives.follower import Follower, similarity
from motivic.motives.likeness import NEAR, pace_of
from motivic.note import Note

COMPARED = select(["pitch", "interval", "diatonic_interval", "contour", "rhythm"])


def variation(first: Sequence[Note], notes: list[Note]) -> Variation:
    likeness, shift = align(first, notes)
    if likeness < NEAR and min(len(first), len(notes)) > 2:
        # The forms of a sheaf need not start on the same note.
        likeness, shift = max((likeness, shift), align(first[1:], notes), align(first, notes[1:]))
    return Variation(
        transposition=0 if notes[0].drum else shift,
        tempo=round(2 ** -pace_of(first[0], first[-1], notes[0], notes[-1]), 3),
        ornament=len(notes) - len(first),
        dimensions=kept(first, notes) if len(notes) == len(first) else (),
        similarity=round(likeness, 3),
    )


def align(model: Sequence[Note], notes: list[Note]) -> tuple[float, int]:
    """The similarity, and the semitones by which most of the notes are higher."""
    follower = Follower(model, notes[:1], variants=True)
    shifts = [notes[0].pitch - model[0].pitch]
    for note in notes[1:]:
        follower.hear(note)
        _, j, k, _, _ = follower.latest
        shifts.append(notes[k].pitch - model[j].pitch)
    return similarity(follower.latest), mode(shifts)


def kept(a: Sequence[Note], b: Sequence[Note]) -> tuple[str, ...]:
    """The dimensions in which two runs of equal length agree throughout."""
    names = []
    for name, value, reach, _, pitched in COMPARED:
        if pitched is not b[0].drum:
            for i in range(reach, len(a)):
                if value(a[i - 1], a[i]) != value(b[i - 1], b[i]):
                    break
            else:
                names.append(name)
    return tuple(names)
