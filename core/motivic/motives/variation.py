"""Says how an occurrence differs from its motive's first."""

from collections.abc import Sequence

from motivic.descriptions import select
from motivic.events import Variation
from motivic.motives.follower import Follower, similarity
from motivic.motives.likeness import pace_of
from motivic.note import Note

COMPARED = select(["pitch", "interval", "diatonic_interval", "contour", "rhythm"])


def variation(first: Sequence[Note], notes: list[Note]) -> Variation:
    follower = Follower(first, notes[:1], variants=True)
    for note in notes[1:]:
        follower.hear(note)
    # The median of three, so that one wrong note does not mislead.
    places = (0, 0), (len(notes) // 2, len(first) // 2), (-1, -1)
    shifts = sorted([notes[i].pitch - first[j].pitch for i, j in places])
    return Variation(
        transposition=0 if notes[0].drum else shifts[1],
        tempo=round(2 ** -pace_of(first[0], first[-1], notes[0], notes[-1]), 3),
        ornament=len(notes) - len(first),
        dimensions=kept(first, notes) if len(notes) == len(first) else (),
        similarity=round(similarity(follower.latest), 3),
    )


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
