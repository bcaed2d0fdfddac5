"""Lartillot's one-pass miner of closed, cyclic and ornamented patterns."""

from motivic.miner.line import Construct, Line
from motivic.miner.memory import Memory, places_of
from motivic.miner.miner import Miner, MinerSettings
from motivic.miner.trie import Node

__all__ = ["Construct", "Line", "Memory", "Miner", "MinerSettings", "Node", "places_of"]
