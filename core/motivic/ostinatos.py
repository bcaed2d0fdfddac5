"""Tells of those of the miner's cycles that are an ostinato: the same pitches, round after round.

A cycle also covers scales and sequences, whose pitches move on. On a loop of broken chords it
settles on one chord's figure, so a round may be several of its periods. It outlasts a changed note,
and so does the ostinato.

C E G, played over and over, starts an ostinato with a period of 3 on the ninth note. If the C
becomes a D flat, it is `changed` once that too has gone round three times.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from motivic import events
from motivic.miner import MinedVoice
from motivic.moment import Moment
from motivic.stage import Stage

# An ostinato starts when it has had this many rounds, and this many notes.
FEWEST_ROUNDS = 3
FEWEST_NOTES = 6
MOST_FIGURES_IN_ROUND = 16

# It has stopped when no note has come for this long, and twice the wait that was due.
SHORTEST_PAUSE_SECONDS = 1.5
LONGEST_PAUSE_SECONDS = 8.0


@dataclass(slots=True)
class Ostinato:
    id: int
    period: int
    first_index: int
    """That of its first note, in its line."""
    changing: bool = False
    deadline: float = math.inf
    round: events.Occurrence = ()
    seconds: float = 0.0


class Ostinatos(Stage):
    def __init__(self, ids: Iterator[int], emit: events.Emit) -> None:
        self._ids, self._emit = ids, emit
        self._running: dict[MinedVoice, Ostinato] = {}
        self._stopped: dict[MinedVoice, int] = {}
        """The index of the last note before a pause, which no later ostinato reaches back over."""

    def hear(self, moment: Moment) -> None:
        for line in dict.fromkeys(moment.patterns.values()):
            if line in self._running:
                self._go_on(line, moment.t)
            if line.cycle and line not in self._running:
                self._start(line, line.cycle.period, moment.t)
            if ostinato := self._running.get(line):
                due = line.notes[-ostinato.period].ioi
                pause = min(LONGEST_PAUSE_SECONDS, SHORTEST_PAUSE_SECONDS + 2 * due)
                ostinato.deadline = moment.t + pause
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

    def _start(self, line: MinedVoice, figure: int, t: float) -> None:
        for period in range(figure, MOST_FIGURES_IN_ROUND * figure + 1, figure):
            if self._has_settled(line, period):
                first_index = line.notes[-1].index + 1 - _notes_to_settle(period)
                self._running[line] = Ostinato(next(self._ids), period, first_index)
                self._announce("started", line, t)
                return

    def _go_on(self, line: MinedVoice, t: float) -> None:
        ostinato, notes = self._running[line], line.notes
        period = ostinato.period
        if len(notes) > period and notes[-1].sound == notes[-1 - period].sound:
            if ostinato.changing and self._has_settled(line, period):
                ostinato.changing = False
                self._announce("changed", line, t)
        elif period > 1 and line.cycle and period % line.cycle.period == 0:
            ostinato.changing = True
        else:
            self._end(line, t)

    def _has_settled(self, line: MinedVoice, period: int) -> bool:
        """Whether the latest rounds have had the same pitches."""
        notes, size = line.notes, _notes_to_settle(period)
        if size > min(len(notes), notes[-1].index - self._stopped.get(line, -1)):
            return False
        return all(notes[k].sound == notes[k + period].sound for k in range(-size, -period))

    def _end(self, line: MinedVoice, t: float) -> None:
        self._announce("ended", line, t)
        del self._running[line]

    def _announce(
        self, phase: Literal["started", "changed", "ended"], line: MinedVoice, t: float
    ) -> None:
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
                rounds=(last.index + 1 - ostinato.first_index) // ostinato.period,
                notes=ostinato.round,
                seconds=ostinato.seconds,
            )
        )


def _notes_to_settle(period: int) -> int:
    return max(FEWEST_NOTES, FEWEST_ROUNDS * period)
