"""Tells of the cycles that are heard as an ostinato: the same pitches, round after round.

The miner's cycles also cover scales and sequences, and for a loop of chords they settle on one
chord's figure. So the period that is told is that of the pitches, and the miner's cycle is what
carries an ostinato through a change.
"""

from collections.abc import Iterator
from typing import Literal

from motivic import events
from motivic.miner import Line
from motivic.note import Note

LONGEST_PERIOD = 1024
SETTLED = 8
"""An ostinato starts with its third round, and no sooner than this many notes into its second."""


class Distances:
    def __init__(self, farthest: int) -> None:
        self._farthest, self._in_reach = farthest, (2 << farthest) - 2
        self._seen: dict[int, tuple[int, int]] = {}

    def to_same(self, value: int, index: int) -> int:
        same, then = self._seen.get(value, (0, index))
        same = (same << index - then) & self._in_reach if index - then <= self._farthest else 0
        self._seen[value] = same | 1, index
        return same


class Ostinato:
    """One line's."""

    def __init__(self, ids: Iterator[int], emit: events.Emit) -> None:
        self.id: int | None = None
        """Set while one that was announced goes on."""
        self._ids, self._emit = ids, emit
        self._distances = Distances(LONGEST_PERIOD)
        self._periods = self._run = 0
        """The periods that have held for the last so many notes."""
        self._period = self._start = self._same = 0
        self._changed = False

    def hear(self, line: Line, t: float) -> None:
        note = line.notes[-1]
        same = self._distances.to_same(note.pitch, note.index)
        if self.id is not None:
            self._go_on(line, bool(same >> self._period & 1), t)
        if held := self._periods & same:
            self._periods, self._run = held, self._run + 1
        else:
            self._periods, self._run = same, 1
        if self.id is None and self._run >= SETTLED:
            period = (self._periods & -self._periods).bit_length() - 1
            if self._run >= 2 * period:
                self.id, self._period, self._changed = next(self._ids), period, False
                self._start = note.index + 1 - self._run - period
                self._say("started", note, t)

    def end(self, note: Note, t: float) -> None:
        if self.id is not None:
            self._say("ended", note, t)
            self.id, self._periods = None, 0

    def _go_on(self, line: Line, as_before: bool, t: float) -> None:
        if as_before:
            self._same += 1
            if self._changed and self._same >= max(self._period, SETTLED):
                self._changed = False
                self._say("changed", line.notes[-1], t)
        elif line.cycle and not self._period % line.cycle.period and self._period > 1:
            self._same, self._changed = 0, True
        else:
            self.end(line.notes[-1], t)

    def _say(self, phase: Literal["started", "changed", "ended"], note: Note, t: float) -> None:
        self._emit(
            events.Cycle(
                t=t,
                channel=note.channel,
                line=note.line,
                id=self.id or 0,
                phase=phase,
                period=self._period,
                rounds=(note.index + 1 - self._start) // self._period,
            )
        )
