"""The signs of how a beat was stressed, read three beats later, when its notes' lengths are known.

If three beats of C E G give way to three of F A C, all above the bass, one pitch class in three
stays, and the `harmony_change` of the first F chord is 0.67.
"""

from collections import deque
from dataclasses import dataclass, field
from math import log1p, sqrt, sumprod
from operator import attrgetter
from typing import NamedTuple

from motivic.note import Note, loudest
from motivic.pads import CRASHES, KICKS, SNARES
from motivic.tonality import STEP

HINDSIGHT_BEATS = 3
ON_BEAT_SECONDS = 0.07
BASS_BELOW_PITCH = 55
"""Lower notes count twice in the harmony."""
LOUD_VELOCITY = 100
LENGTH_UNIT_SECONDS = 0.5


class Signs[T](NamedTuple):
    any_note: T
    bass: T
    new_bass: T
    """One of another pitch class than the last."""
    harmony_change: T
    """From 0 to 1."""
    longest_length: T
    lowest_length: T
    """Both as logs."""
    kick: T
    snare: T
    crash: T


@dataclass(slots=True)
class Span:
    """From one announced beat to the next."""

    t: float
    beats_before: int
    on_beat: list[Note] = field(default_factory=list)
    lowest: int = 128
    chroma: list[int] = field(default_factory=lambda: [0] * 12)
    """A count of its notes for each pitch class."""


class Hindsight:
    def __init__(self) -> None:
        self._spans: deque[Span] = deque(maxlen=2 * HINDSIGHT_BEATS)
        self._open = Span(0.0, 0)
        self._notes: list[Note] = []
        self._bass = -1

    @property
    def lag(self) -> int:
        """How many beats ago the last signs were. Beats that went unannounced count too."""
        return self._open.beats_before - self._spans[-HINDSIGHT_BEATS].beats_before

    def hear(self, notes: list[Note]) -> None:
        self._notes += notes

    def beat(self, t: float, beats: int) -> Signs[float] | None:
        """Take a beat, so many `beats` after the last, and read an earlier one if there is one."""
        span, self._open = self._open, Span(t, self._open.beats_before + beats)
        notes, self._notes = self._notes, []
        for note in notes:
            if note.onset >= t - ON_BEAT_SECONDS:
                self._notes.append(note)
                continue
            if note.onset < span.t + ON_BEAT_SECONDS:
                span.on_beat.append(note)
            if not note.drum:
                span.chroma[note.pitch % 12] += 2 if note.pitch < BASS_BELOW_PITCH else 1
                span.lowest = min(span.lowest, note.pitch)
        self._spans.append(span)
        return self._signs(t) if len(self._spans) > HINDSIGHT_BEATS else None

    def _signs(self, now: float) -> Signs[float]:
        spans = list(self._spans)
        before, after = spans[:-HINDSIGHT_BEATS], spans[-HINDSIGHT_BEATS:]
        notes = after[0].on_beat
        bass = new_bass = False
        longest = lowest_length = kick = snare = crash = 0.0
        if pitched := [note for note in notes if not note.drum]:
            lowest = min(pitched, key=attrgetter("pitch"))
            if bass := lowest.pitch <= min([span.lowest for span in before]) + STEP:
                new_bass, self._bass = lowest.pitch % 12 != self._bass, lowest.pitch % 12
            longest = max([_log_length(note, now) for note in pitched])
            lowest_length = _log_length(lowest, now)
        if len(pitched) < len(notes):
            kick, snare, crash = [
                loudest(notes, pads) / LOUD_VELOCITY for pads in (KICKS, SNARES, CRASHES)
            ]
        change = _cosine_distance(_chroma(before), _chroma(after))
        return Signs(
            bool(notes), bass, new_bass, change, longest, lowest_length, kick, snare, crash
        )


def _log_length(note: Note, now: float) -> float:
    return log1p((note.held_until(now) - note.onset) / LENGTH_UNIT_SECONDS)


def _chroma(spans: list[Span]) -> list[int]:
    return list(map(sum, zip(*[span.chroma for span in spans], strict=True)))


def _cosine_distance(a: list[int], b: list[int]) -> float:
    sizes = sqrt(sumprod(a, a) * sumprod(b, b))
    return 1 - sumprod(a, b) / sizes if sizes else 0.0
