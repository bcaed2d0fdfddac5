"""A tune that is sought, and how likely each of its steps is to come by chance."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from math import log

from motivic.align.history import Heard
from motivic.descriptions.dimensions import staff_steps

INTERVAL_CHANCE = (0.1, 0.1, 0.14, 0.05, 0.04, 0.035, 0.01, 0.02, 0.01, 0.01, 0.01, 0.01, 0.015)
"""Of each size in semitones, in one direction, in any melody. Wider leaps count as an octave."""
PAD_CHANCE = 0.2
FIGURE_CHANCE = 0.5
"""Of a step that only goes on with a scale, or with a figure from the last `FIGURE_STEPS`. This is
why a run or an Alberti bass is weak evidence, however long it is."""
FIGURE_STEPS = 8
EVEN_WAIT_CHANCE = 0.75
OTHER_WAIT_CHANCE = 0.3

OUTLINE_NOTES = 5
"""Enough to make chance agreements few."""
TEMPO_RANGE = 2.2
"""Enough for augmentation and diminution."""

SHORTER, EVEN, LONGER = range(3)
UNEVEN_RATIO = 1.4
UNEVEN_SLACK_SECONDS = 0.03
"""Added to two waits before they are compared, since quick notes are less even."""
SIZES = {semitones: 100 + staff_steps(semitones) for semitones in range(-127, 128)}
"""Intervals as sizes on the staff, which a move within the key keeps. Each fits a byte."""


def rhythm(before: float, wait: float) -> int:
    ratio = (wait + UNEVEN_SLACK_SECONDS) / (before + UNEVEN_SLACK_SECONDS)
    return LONGER if ratio > UNEVEN_RATIO else EVEN if ratio * UNEVEN_RATIO > 1 else SHORTER


def outline(pitches: Sequence[int], *, drum: bool) -> bytes:
    """The sizes of a run's steps, or the pads that they lead to."""
    return bytes(pitches[1:] if drum else [SIZES[b - a] for a, b in pairwise(pitches)])


class Model:
    """Its notes are known by their places, from 0. It may be added to while it is followed."""

    def __init__(self, notes: Iterable[tuple[float, int]] = (), *, drum: bool = False) -> None:
        self.drum = drum
        self.onsets: list[float] = []
        self.pitches: list[int] = []
        self.chances: list[float] = []
        """For each note, the probability of the step to it."""
        self._outline = bytearray()
        for onset, pitch in notes:
            self.append(onset, pitch)

    def __len__(self) -> int:
        return len(self.onsets)

    def append(self, onset: float, pitch: int) -> None:
        onsets, steps, chance = self.onsets, self._outline, 1.0
        if onsets:
            interval = pitch - self.pitches[-1]
            steps.append(pitch if self.drum else SIZES[interval])
            chance = PAD_CHANCE if self.drum else INTERVAL_CHANCE[min(12, abs(interval))]
        if len(onsets) > 1:
            if steps[-1] == steps[-2] or steps[-2:] in steps[-FIGURE_STEPS:-1]:
                chance = FIGURE_CHANCE
            even = rhythm(onsets[-1] - onsets[-2], onset - onsets[-1]) == EVEN
            chance *= EVEN_WAIT_CHANCE if even else OTHER_WAIT_CHANCE
        self.chances.append(chance)
        onsets.append(onset)
        self.pitches.append(pitch)

    def keeps_pace(self, first: int, run: Sequence[Heard]) -> bool:
        """Whether a run, taken for the notes from this place on, is anywhere near their tempo."""
        written = self.onsets[first + len(run) - 1] - self.onsets[first]
        return written / TEMPO_RANGE < run[-1].onset - run[0].onset < written * TEMPO_RANGE

    def information(self, first: int, stop: int) -> float:
        """How unlikely these notes are by chance, in nats."""
        return -sum(map(log, self.chances[first + 1 : stop]))

    def find(self, outline: bytes, stop: int) -> Iterator[int]:
        """The first places of the runs with this outline that end before `stop`, latest first."""
        end = max(0, stop - 1)
        while (at := self._outline.rfind(outline, 0, end)) >= 0:
            yield at
            end = at + len(outline) - 1
