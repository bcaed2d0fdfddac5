"""Tells of a run of chords that goes round and round, as a cycle.

After C F G C F G, the next C begins a third round, and the cycle starts. It ends with the first
chord that does not follow the round, or when none has come for as long as a round takes.
"""

import math
from collections import deque
from collections.abc import Iterator
from typing import Literal, NamedTuple

from msgspec.structs import replace

from motivic import events
from motivic.note import Note

MOST_CHORDS_IN_ROUND = 16
FEWEST_CHORDS = 7
"""In all, before a cycle starts."""
FULL_CHORD_NOTES = 3
"""Some chord must have had so many notes. What a single line implies is left to its ostinatos."""
PAUSE_SECONDS = 8.0
"""After so long without a new chord, the earlier ones are forgotten."""


class Played(NamedTuple):
    chord: events.Chord
    identity: tuple[int | None, events.Triad | None]
    """Its root and triad, by which chords are the same."""
    bass: Note
    size: int
    """The notes that sounded."""


class Progressions:
    def __init__(self, ids: Iterator[int], emit: events.Emit) -> None:
        self._ids, self._emit = ids, emit
        self.deadline = math.inf
        """When to `end`."""
        self._played: deque[Played] = deque(maxlen=MOST_CHORDS_IN_ROUND + 1)
        self._runs = [0] * (MOST_CHORDS_IN_ROUND + 1)
        """For each period, how many of the latest chords have repeated those a period before."""
        self._cycle: events.Cycle | None = None

    def hear(self, chord: events.Chord, bass: Note, size: int) -> None:
        played, runs, identity = self._played, self._runs, (chord.root, chord.triad)
        if played and played[-1].identity == identity:  # after a silence
            return
        played.append(Played(chord, identity, bass, size))
        for period in range(2, len(played)):
            same = played[-1 - period].identity == identity
            if not same and self._cycle and self._cycle.period == period:
                self._announce("ended", self._cycle, chord.t)
            runs[period] = runs[period] + 1 if same else 0
        if not self._cycle and any(each.size >= FULL_CHORD_NOTES for each in played):
            for period, run in enumerate(runs):
                if run > period and run + period >= FEWEST_CHORDS:
                    self._start(period, chord.t)
                    break
        self.deadline = chord.t + (self._cycle.seconds if self._cycle else PAUSE_SECONDS)

    def end(self, t: float) -> None:
        """The chords have stopped."""
        if self._cycle:
            self._announce("ended", self._cycle, t)
        self.deadline = math.inf
        self._played.clear()
        self._runs = [0] * (MOST_CHORDS_IN_ROUND + 1)

    def _start(self, period: int, t: float) -> None:
        *round_, _ = list(self._played)[-1 - period :]
        cycle = events.Cycle(
            t=t,
            channel=round_[0].bass.channel,
            line=None,
            id=next(self._ids),
            phase="started",
            period=period,
            rounds=0,
            notes=tuple([(each.bass.onset, each.bass.pitch) for each in round_]),
            seconds=round(t - round_[0].chord.t, 3),
            chords=tuple([each.chord.name or "" for each in round_]),
        )
        self._announce("started", cycle, t)

    def _announce(self, phase: Literal["started", "ended"], cycle: events.Cycle, t: float) -> None:
        self._cycle = cycle if phase == "started" else None
        rounds = 1 + self._runs[cycle.period] // cycle.period
        self._emit(replace(cycle, t=t, phase=phase, rounds=rounds))
