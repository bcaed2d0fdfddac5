"""Tells of the cycles that are heard as an ostinato: the same pitches, round after round."""

from collections.abc import Iterator
from typing import Literal

from motivic import events
from motivic.miner import Line
from motivic.miner.cycles import Cycle

SETTLED = 8
"""A third round makes an ostinato, if it brings the cycle to this many more notes."""


class Ostinato:
    """One line's."""

    def __init__(self, ids: Iterator[int], emit: events.Emit) -> None:
        self.id: int | None = None
        """Set while one that was announced goes on."""
        self._ids, self._emit = ids, emit
        self._cycle: Cycle | None = None
        self._same = 0
        self._pitches: list[int] = []

    def hear(self, line: Line, t: float) -> None:
        cycle, notes = line.cycle, line.notes
        if cycle is not self._cycle:
            self.end(line, t)
            self._cycle = cycle
        elif cycle:
            self._same = self._same + 1 if notes[-1].pitch == notes[-1 - cycle.period].pitch else 0
            if self._same == max(cycle.period, SETTLED):
                pitches = sorted(note.pitch for note in notes[-cycle.period :])
                if self.id is None:
                    self.id = next(self._ids)
                    self._say("started", line, t)
                elif pitches != self._pitches:
                    self._say("changed", line, t)
                self._pitches = pitches

    def end(self, line: Line, t: float) -> None:
        self._say("ended", line, t)
        self.id, self._same = None, 0

    def _say(self, phase: Literal["started", "changed", "ended"], line: Line, t: float) -> None:
        if self._cycle and self.id is not None:
            note = line.notes[-1]
            self._emit(
                events.Cycle(
                    t=t,
                    channel=note.channel,
                    line=note.line,
                    id=self.id,
                    phase=phase,
                    period=self._cycle.period,
                    rounds=self._cycle.rounds,
                )
            )
