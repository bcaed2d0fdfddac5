"""Says how an occurrence differs from its motive's first, as far as the two run side by side."""

from collections.abc import Sequence
from itertools import pairwise
from operator import eq
from statistics import mode

from motivic.descriptions import select
from motivic.events import Variation
from motivic.motives.follower import Follower, similarity
from motivic.motives.likeness import NEAR
from motivic.motives.openings import OPENING, size
from motivic.note import Note

COMPARED = select(["pitch", "interval", "diatonic_interval", "contour", "rhythm"])


def variation(first: Sequence[Note], notes: list[Note]) -> Variation:
    found = compare_from_start(first, notes)
    if found.similarity >= NEAR:
        return found
    # The forms of a sheaf need not start on the same note.
    a, b = ([size(*step) for step in pairwise(run[: 3 * OPENING])] for run in (first, notes))
    offsets = [(i, 0) for i in range(1, min(OPENING + 1, len(a) - 1))]
    offsets += [(0, j) for j in range(1, min(OPENING + 1, len(b) - 1))]
    i, j = max(offsets, key=lambda o: sum(map(eq, a[o[0] :], b[o[1] :])), default=(0, 0))
    return max(found, compare_from_start(first[i:], notes[j:]), key=lambda v: v.similarity)


def compare_from_start(model: Sequence[Note], notes: list[Note]) -> Variation:
    follower = Follower(model, notes[:1], variants=True)
    shifts = [notes[0].pitch - model[0].pitch]
    for note in notes[1:]:
        follower.hear(note)
        _, j, k, _, _ = follower.latest
        shifts.append(notes[k].pitch - model[j].pitch)
    _, j, k, _, _ = follower.latest
    was, now = model[j].onset - model[0].onset, notes[k].onset - notes[0].onset
    return Variation(
        transposition=0 if notes[0].drum else mode(shifts),
        tempo=round(was / now, 3) if was and now else 1.0,
        ornament=k - j,
        dimensions=agreeing(model, notes[: k + 1]) if j == k else (),
        similarity=round(similarity(follower.latest), 3),
    )


def agreeing(a: Sequence[Note], b: Sequence[Note]) -> tuple[str, ...]:
    """The dimensions in which a run agrees throughout with the start of another."""
    names = []
    for name, value, reach, _, pitched in COMPARED:
        if pitched is not b[0].drum:
            for i in range(reach, len(b)):
                if value(a[i - 1], a[i]) != value(b[i - 1], b[i]):
                    break
            else:
                names.append(name)
    return tuple(names)
