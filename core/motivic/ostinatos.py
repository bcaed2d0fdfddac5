"""Tells of those of the miner's cycles that are an ostinato: the same pitches, round after round.

A cycle also covers scales and sequences, whose pitches move on. On a loop of broken chords it
settles on one chord's figure, so a round may be several of its periods. It outlasts a changed note,
and so does the ostinato.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from motivic import events
from motivic.miner import Line
from motivic.moment import Moment
from motivic.stage import Stage

ROUNDS, FEWEST_NOTES = 3, 6
"""An ostinato starts as this round ends. One note must be repeated for longer."""
MOST_FIGURES = 16
"""In one round."""
SHORTEST_PAUSE, LONGEST_PAUSE = 1.5, 8.0
"""It has stopped when its next note is this many seconds, and twice its due wait, late."""


@dataclass(slots=True)
class Ostinato:
    id: int
    period: int
    since: int
    """The index of its first note."""
    changing: bool = False
    deadline: float = math.inf
    round: events.Occurrence = ()
    seconds: float = 0.0


class Ostinatos(Stage):
    def __init__(self, ids: Iterator[int], emit: events.Emit) -> None:
        self._ids, self._emit = ids, emit
        self._running: dict[Line, Ostinato] = {}
        self._stopped: dict[Line, int] = {}
        """The index of the last note before a pause, which no later ostinato reaches back over."""

    def hear(self, moment: Moment) -> None:
        for line in dict.fromkeys(moment.patterns.values()):
            if line in self._running:
                self._go_on(line, moment.t)
            if line.cycle and line not in self._running:
                self._start(line, line.cycle.period, moment.t)
            if ostinato := self._running.get(line):
                due = line.notes[-ostinato.period].ioi
                ostinato.deadline = moment.t + min(LONGEST_PAUSE, SHORTEST_PAUSE + 2 * due)
                self.deadline = min(self.deadline, ostinato.deadline)

    def fire(self, t: float) -> None:
        for line, ostinato in list(self._running.items()):
            if ostinato.deadline <= t:
                self._end(line, t)
                self._stopped[line] = line.notes[-1].index
        self.deadline = min([each.deadline for each in self._running.values()], default=math.inf)

    def close(self, t: float) -> None:
        for line in list(self._running):
            self._end(line, t)

    def _start(self, line: Line, figure: int, t: float) -> None:
        for period in range(figure, MOST_FIGURES * figure + 1, figure):
            if self._has_settled(line, period):
                since = line.notes[-1].index + 1 - max(FEWEST_NOTES, ROUNDS * period)
                self._running[line] = Ostinato(next(self._ids), period, since)
                self._say("started", line, t)
                return

    def _go_on(self, line: Line, t: float) -> None:
        ostinato, notes = self._running[line], line.notes
        period = ostinato.period
        if len(notes) > period and notes[-1].sound == notes[-1 - period].sound:
            if ostinato.changing and self._has_settled(line, period):
                ostinato.changing = False
                self._say("changed", line, t)
        elif period > 1 and line.cycle and period % line.cycle.period == 0:
            ostinato.changing = True
        else:
            self._end(line, t)

    def _has_settled(self, line: Line, period: int) -> bool:
        """Whether the latest rounds have had the same pitches."""
        notes, size = line.notes, max(FEWEST_NOTES, ROUNDS * period)
        if size > min(len(notes), notes[-1].index - self._stopped.get(line, -1)):
            return False
        return all(notes[k].sound == notes[k + period].sound for k in range(-size, -period))

    def _end(self, line: Line, t: float) -> None:
        self._say("ended", line, t)
        del self._running[line]

    def _say(self, phase: Literal["started", "changed", "ended"], line: Line, t: float) -> None:
        ostinato, notes, last = self._running[line], line.notes, line.notes[-1]
        if phase != "ended":
            ostinato.round = tuple([(n.onset, n.pitch) for n in notes[-ostinato.period :]])
            ostinato.seconds = round(last.onset - notes[-1 - ostinato.period].onset, 3)
        self._emit(
            events.Cycle(
                t=t,
                channel=last.channel,
                line=last.line,
                id=ostinato.id,
                phase=phase,
                period=ostinato.period,
                rounds=(last.index + 1 - ostinato.since) // ostinato.period,
                notes=ostinato.round,
                seconds=ostinato.seconds,
            )
        )
