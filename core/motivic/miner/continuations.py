"""The ways in which a note can continue a pattern: by any items that it shares with earlier notes.

Say that the earlier notes at places 2, 3 and 4 were reached by +2, +5 and +2 semitones, and the new
one by +2. It has two continuations: (interval +2, rising) at {2, 4}, and (rising) at {2, 3, 4}.
The interval alone is not a third, since it has the same places as the first, and says less.
"""

from math import log2
from operator import attrgetter

from msgspec import Struct

from motivic.descriptions import STRONG
from motivic.miner.memory import Memory
from motivic.note import Description

RARITY = attrgetter("bits", "places")


class Continuation(Struct, frozen=True, gc=False):
    bits: float
    """How rare it is."""
    places: int
    is_weak: bool
    """Whether it has no strong dimension."""
    item_mask: int
    """A bit for each item of the note's description, set if that item is shared."""

    def step(self, description: Description) -> Description:
        return tuple([item for i, item in enumerate(description) if self.item_mask >> i & 1])


def continuations_of(
    description: Description, memory: Memory, limit_weak: bool
) -> list[Continuation]:
    """The most specific first.

    With `limit_weak`, a weak one must have all the note's weak items, and two at least.
    """
    masks: dict[int, int] = {}  # by places
    strong, flag = 0, 1
    for item in description:
        name, _ = item
        if name in STRONG:
            strong |= flag
        if having := memory.having.get(item):
            for places, mask in [*masks.items(), (having, 0)]:
                if shared := places & having:
                    masks[shared] = masks.get(shared, 0) | mask | flag
        flag <<= 1
    weak = flag - 1 - strong
    found = [
        Continuation(log2(memory.size / places.bit_count()), places, not mask & strong, mask)
        for places, mask in masks.items()
        if mask & strong or not limit_weak or (mask == weak and weak.bit_count() > 1)
    ]
    found.sort(key=RARITY, reverse=True)
    return found
