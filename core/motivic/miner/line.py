"""What the miner holds for one line."""

from collections import deque

from motivic.miner.cycles import Cycle
from motivic.miner.network import Network
from motivic.miner.trie import Node
from motivic.note import Note

type Construct = tuple[float, int, int, bool, bool, Node | None]
"""An occurrence of a pattern, as a plain tuple, since dozens are made for each note:

its information in bits, its number of steps, the index of the note of its first step, whether its
last step was weak, whether any step skipped an ornament, and its node if a trie is being built.
"""
type Constructs = dict[int, Construct]
"""The constructs that end on one note, by the other places where their patterns end. Two with the
same places are one closed pattern, so the closure test (11.3.2.2) is a look-up in this table."""


class Line:
    """Its notes lie side by side in memory, so that a shift by one leads to the next note."""

    def __init__(self, start: int, reach: int) -> None:
        self.notes: list[Note] = []
        self.start = start
        """The place of `notes[0]`."""
        self.room = 0
        """How many places are set aside for it."""
        self.constructs: deque[Constructs] = deque([{}], maxlen=reach + 1)
        """Those of its latest notes, as far back as a connection can reach."""
        self.cycle: Cycle | None = None
        self.network = Network(reach)

    @property
    def place(self) -> int:
        """That of its latest note."""
        return self.start + len(self.notes) - 1
