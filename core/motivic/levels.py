"""Steady values for an installation, sent at a modest rate while someone plays.

Each note adds 1 to a count that fades by e times in 1.5 s. So four notes a second settle at a count
of about 6, which is a `density` near 4. At velocity 100 their `loudness` is 100 / 127 = 0.787.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

from msgspec.structs import replace

from motivic import events
from motivic.miner import Memory, MinedVoice
from motivic.moment import Moment
from motivic.stage import Stage

SMOOTHING_SECONDS = 1.5
"""Over which density, loudness and familiarity are averaged."""
QUIET_NOTES_PER_SECOND = 0.1
"""Below this, a channel sends zeros once and then nothing."""
SETTLED_CYCLE_NOTES = 8
"""A longer cycle is wholly familiar, and no surprise."""

# What reads as 1.
FAMILIAR_BITS = 16.0
SURPRISING_BITS = 8.0

_ZEROS = events.Levels(
    t=0.0, channel=1, line=0, familiarity=0.0, surprise=0.0, progress=0.0, density=0.0, loudness=0.0
)


@dataclass(slots=True)
class Activity:
    """One channel's recent playing, as of `then`."""

    then: float
    notes: float = 0.0
    velocities: float = 0.0
    familiarity: float = 0.0
    melody: MinedVoice | None = None

    def fade(self, t: float) -> None:
        kept = math.exp((self.then - t) / SMOOTHING_SECONDS)
        self.then, self.notes, self.velocities = t, self.notes * kept, self.velocities * kept


class Levels(Stage):
    def __init__(
        self,
        rate: float,
        memory: Memory,
        progress: Callable[[int, float], float],
        emit: events.Emit,
    ) -> None:
        self._rate, self._memory, self._progress, self._emit = rate, memory, progress, emit
        self._channels: dict[int, Activity] = {}

    def hear(self, moment: Moment) -> None:
        if not self._rate:
            return
        channel, t = moment.notes[0].channel, moment.t
        if channel not in self._channels:
            self._channels[channel] = Activity(t)
            self.deadline = min(self.deadline, round(t + 1 / self._rate, 6))
        activity = self._channels[channel]
        activity.fade(t)
        for note in moment.notes:
            activity.notes += 1
            activity.velocities += note.velocity
            if note.line == 0:
                activity.melody = moment.patterns[note]

    def fire(self, t: float) -> None:
        for channel, activity in list(self._channels.items()):
            activity.fade(t)
            if activity.notes / SMOOTHING_SECONDS >= QUIET_NOTES_PER_SECOND:
                self._emit(self._levels(channel, activity, t))
            else:
                del self._channels[channel]
                self._emit(replace(_ZEROS, t=t, channel=channel))
        self.deadline = round(t + 1 / self._rate, 6) if self._channels else math.inf

    def close(self, t: float) -> None:
        """Send zeros."""
        for activity in self._channels.values():
            activity.notes = 0.0
        self.fire(t)

    def _levels(self, channel: int, activity: Activity, t: float) -> events.Levels:
        familiarity, surprise = self._judge(activity.melody) if activity.melody else (0.0, 0.0)
        share = 1 - math.exp(-1 / (self._rate * SMOOTHING_SECONDS))
        activity.familiarity += share * (familiarity - activity.familiarity)
        return events.Levels(
            t=t,
            channel=channel,
            line=0,
            familiarity=round(activity.familiarity, 3),
            surprise=round(surprise, 3),
            progress=round(self._progress(channel, t), 3),
            density=round(activity.notes / SMOOTHING_SECONDS, 3),
            loudness=round(activity.velocities / activity.notes / 127, 3),
        )

    def _judge(self, line: MinedVoice) -> tuple[float, float]:
        """Its familiarity and its surprise."""
        if line.cycle and line.cycle.length > SETTLED_CYCLE_NOTES:
            return 1.0, 0.0
        return self._familiarity(line), self._surprise(line)

    def _familiarity(self, line: MinedVoice) -> float:
        """How far the best repeat under way is beyond chance."""
        bits = max([construct.bits for construct in line.constructs[-1].values()], default=0.0)
        return min(1.0, max(0.0, bits - math.log2(self._memory.size)) / FAMILIAR_BITS)

    def _surprise(self, line: MinedVoice) -> float:
        """How seldom the best repeat before the last note, or else any note, went on this way."""
        memory, description = self._memory, line.notes[-1].description
        same = memory.matching(description[:1]) & ~(1 << line.place) if description else 0
        likelihood = (same.bit_count() + 0.1) / (memory.size + 1)
        if earlier := line.constructs[-2]:
            context = max(earlier, key=lambda places: earlier[places].bits)
            trust = earlier[context].bits / FAMILIAR_BITS
            followed = (context << 1 & same).bit_count()
            likelihood = (trust * followed + likelihood) / (trust * context.bit_count() + 1)
        return min(1.0, -math.log2(likelihood) / SURPRISING_BITS)
