"""The stage that hands each voice of a moment to the miner."""

from motivic.miner.miner import Miner
from motivic.moment import Moment
from motivic.stage import Stage


class Patterns(Stage):
    def __init__(self, miner: Miner) -> None:
        self._miner = miner

    def hear(self, moment: Moment) -> None:
        for note in moment.voices:
            moment.patterns[note] = self._miner.hear(note)
