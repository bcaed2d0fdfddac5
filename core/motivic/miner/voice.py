"""What the miner holds for one voice."""

from collections import deque

from motivic.miner.constructs import Constructs
from motivic.miner.cycles import Cycle
from motivic.miner.network import Network
from motivic.note import Note


class MinedVoice:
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
