"""Steady values for an installation, sent at a modest rate while someone plays."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from motivic import events
from motivic.miner import Line, Memory
from motivic.moment import Moment
from motivic.stage import Stage

SETTLED = 8
SMOOTHING = 1.5
"""Seconds over which density, loudness and familiarity are averaged."""
QUIET = 0.1
"""Below this many notes a second, a channel sends zeros once and then nothing."""
FAMILIAR_BITS, SURPRISING_BITS = 16.0, 8.0
"""What reads as 1."""


@dataclass(slots=True)
class Channel:
    then: float
    notes: float = 0.0
    velocities: float = 0.0
    familiarity: float = 0.0
    melody: Line | None = None

    def fade(self, t: float) -> None:
        kept = math.exp((self.then - t) / SMOOTHING)
        self.then, self.notes, self.velocities = t, self.notes * kept, self.velocities * kept


def is_cycling(line: Line) -> bool:
    return line.cycle is not None and line.cycle.length > SETTLED


class Levels(Stage):
    def __init__(
        self,
        rate: float,
        memory: Memory,
        progress: Callable[[int, float], float],
        emit: events.Emit,
    ) -> None:
        self._rate, self._memory, self._progress, self._emit = rate, memory, progress, emit
        self._channels: dict[int, Channel] = {}

    def hear(self, moment: Moment) -> None:
        if not self._rate:
            return
        number, t = moment.notes[0].channel, moment.t
        if number not in self._channels:
            self._channels[number] = Channel(t)
            self.deadline = min(self.deadline, round(t + 1 / self._rate, 6))
        channel = self._channels[number]
        channel.fade(t)
        for note in moment.notes:
            channel.notes += 1
            channel.velocities += note.velocity
            if note.line == 0:
                channel.melody = moment.patterns[note]

    def fire(self, t: float) -> None:
        for number, channel in list(self._channels.items()):
            channel.fade(t)
            density, line = channel.notes / SMOOTHING, channel.melody
            sounding = density >= QUIET
            if line:
                share = 1 - math.exp(-1 / (self._rate * SMOOTHING))
                channel.familiarity += share * (self._familiarity(line) - channel.familiarity)
            self._emit(
                events.Levels(
                    t=t,
                    channel=number,
                    line=0,
                    familiarity=round(channel.familiarity * sounding, 3),
                    surprise=round(self._surprise(line), 3) if line and sounding else 0.0,
                    progress=round(self._progress(number, t) * sounding, 3),
                    density=round(density * sounding, 3),
                    loudness=round(channel.velocities / (channel.notes or 1) / 127 * sounding, 3),
                )
            )
            if not sounding:
                del self._channels[number]
        self.deadline = round(t + 1 / self._rate, 6) if self._channels else math.inf

    def close(self, t: float) -> None:
        """Send zeros."""
        for channel in self._channels.values():
            channel.notes = 0.0
        self.fire(t)

    def _familiarity(self, line: Line) -> float:
        """How far the best repeat under way is beyond chance."""
        if is_cycling(line):
            return 1.0
        bits = max([construct[0] for construct in line.constructs[-1].values()], default=0.0)
        return min(1.0, max(0.0, bits - math.log2(self._memory.size)) / FAMILIAR_BITS)

    def _surprise(self, line: Line) -> float:
        """How seldom the best repeat before the last note, or else any note, went on this way."""
        memory, description = self._memory, line.notes[-1].description
        if is_cycling(line):
            return 0.0
        same = memory.matching(description[:1]) & ~(1 << line.place) if description else 0
        likelihood = (same.bit_count() + 0.1) / (memory.size + 1)
        if earlier := line.constructs[-2]:
            context = max(earlier, key=lambda places: earlier[places][0])
            trust = earlier[context][0] / FAMILIAR_BITS
            followed = (context << 1 & same).bit_count()
            likelihood = (trust * followed + likelihood) / (trust * context.bit_count() + 1)
        return min(1.0, -math.log2(likelihood) / SURPRISING_BITS)
