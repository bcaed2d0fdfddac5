"""A construct is one occurrence of a pattern, ending on a given note (Lartillot's term)."""

from math import log2

from msgspec import Struct

from motivic.miner.trie import Node


class Construct(Struct, frozen=True, gc=False):
    bits: float
    """Its information: the sum over its steps of how rare each is."""
    length: int
    """In steps, each of which describes one note."""
    start: int
    """The index of the note of its first step."""
    ends_weakly: bool
    """Whether its last step has no strong dimension."""
    skips_ornament: bool
    node: Node | None
    """Its pattern, if a trie is being built."""


type Constructs = dict[int, Construct]
"""The constructs that end on one note, by the other places where their patterns end. Two with the
same places are one closed pattern, so the closure test (11.3.2.2) is a look-up in this table."""


def best_of(constructs: Constructs, count: int) -> Constructs:
    """The best first."""
    return dict(sorted(constructs.items(), key=_merit, reverse=True)[:count])


def _merit(entry: tuple[int, Construct]) -> float:
    """A general pattern's many occurrences make up for its few bits."""
    places, construct = entry
    return construct.bits + log2(places.bit_count())
