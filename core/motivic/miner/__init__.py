"""Lartillot's one-pass miner of closed, cyclic and ornamented patterns.

The `memory` holds the notes of each `voice`. For each new note, the `miner` looks up its
`continuations`, and extends the `constructs` of the note before by them. The `network` lets a
pattern skip an ornament, `cycles` stand for patterns that loop, and the `trie` lists all patterns.
"""

from motivic.miner.constructs import Construct
from motivic.miner.memory import Memory, places_of
from motivic.miner.miner import Miner
from motivic.miner.settings import MinerSettings
from motivic.miner.trie import Node
from motivic.miner.voice import MinedVoice

__all__ = ["Construct", "Memory", "MinedVoice", "Miner", "MinerSettings", "Node", "places_of"]
