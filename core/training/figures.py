"""Figures that accompany a tune, and the textures that are made of them."""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterator
from random import Random
from typing import NamedTuple

CROTCHET = 0.5
"""In the tunes' own seconds."""
TRIADS = [{(root + step) % 12 for step in (0, third, 7)} for root in range(12) for third in (3, 4)]
BROKEN_CHORDS = [(0, 2, 1, 2), (0, 1, 2, 1), (0, 1, 2), (0, 2, 3, 2), (0, 1, 2, 3), (1, 2), (0, 3)]


class Tone(NamedTuple):
    onset: float
    length: float
    pitch: int


type Tune = list[Tone]
type Figure = Callable[[Tune, float, Harmony, Random], Iterator[Tone]]
"""Accompanies a tune for so many seconds."""


class Harmony:
    """A triad for each bar that fits the tune, and room for it under the tune."""

    def __init__(self, tune: Tune, rng: Random) -> None:
        self.bar = rng.choice((2, 3, 4)) * CROTCHET
        self._tune, self._onsets = tune, [note.onset for note in tune]
        self.floor = min(note.pitch for note in tune)
        self._rng = rng
        self._chords: dict[int, set[int]] = {}

    def tune_at(self, t: float) -> int:
        return self._tune[max(0, bisect_right(self._onsets, t + 0.001) - 1)].pitch

    def under(self, pitch: int, t: float, count: int) -> list[int]:
        """The chord's `count` highest notes under a pitch, from the lowest up."""
        bar = int(t / self.bar + 0.001)
        if bar not in self._chords:
            fitting = [triad for triad in TRIADS if self.tune_at(t) % 12 in triad]
            self._chords[bar] = self._rng.choice(fitting)
        return [p for p in range(pitch - 36, pitch) if p % 12 in self._chords[bar]][-count:]


def pulse(length: float, span: float) -> list[tuple[int, float]]:
    return [(i, i * span) for i in range(math.ceil(length / span - 0.001))]


def broken_chords(tune: Tune, length: float, harmony: Harmony, rng: Random) -> Iterator[Tone]:
    figure, span = rng.choice(BROKEN_CHORDS), CROTCHET / rng.choice((2, 2, 3, 4))
    top, hold = harmony.floor - rng.randint(-1, 10), rng.choice((1, 1, 1, 2))
    for i, t in pulse(length, span):
        yield Tone(t, span * hold, harmony.under(top, t, max(figure) + 1)[figure[i % len(figure)]])


def wide_arpeggios(tune: Tune, length: float, harmony: Harmony, rng: Random) -> Iterator[Tone]:
    count, top = rng.choice((4, 6, 8)), harmony.floor - rng.randint(-3, 5)
    figure = rng.choice(((0, 2, 3, 4, 5, 6, 5, 4), (0, 2, 4, 6, 4, 2, 4, 2), (0, 4, 5, 6) * 2))
    for i, t in pulse(length, harmony.bar / count):
        yield Tone(t, harmony.bar / count, harmony.under(top, t, 7)[figure[i % count]])


def repeated_chords(tune: Tune, length: float, harmony: Harmony, rng: Random) -> Iterator[Tone]:
    span = rng.choice((CROTCHET / 2, CROTCHET, CROTCHET, harmony.bar))
    top, size = harmony.floor - rng.randint(-1, 9), rng.randint(1, 3)
    touch = rng.uniform(0.5, 1)
    for _, t in pulse(length, span):
        yield from (Tone(t, span * touch, pitch) for pitch in harmony.under(top, t, size))


def waltz(tune: Tune, length: float, harmony: Harmony, rng: Random) -> Iterator[Tone]:
    span, beats = CROTCHET / rng.choice((1, 1, 2)), rng.choice((2, 3, 3, 4))
    top, size = harmony.floor - rng.randint(-2, 7), rng.randint(2, 3)
    touch = rng.uniform(0.4, 1)
    for i, t in pulse(length, span):
        chord = harmony.under(top, t, size) if i % beats else harmony.under(top - 14, t, 1)
        yield from (Tone(t, span * touch, pitch) for pitch in chord)


def chorale(tune: Tune, length: float, harmony: Harmony, rng: Random) -> Iterator[Tone]:
    """Chords that move with the tune."""
    size, share = rng.randint(1, 3), rng.uniform(0.5, 1.2)
    for onset, span, pitch in tune:
        if rng.random() < share:
            chord = harmony.under(pitch - 2, onset, size) + harmony.under(pitch - 17, onset, 1)
            for under in chord:
                yield Tone(onset, span, under)


def doubling(tune: Tune, length: float, harmony: Harmony, rng: Random) -> Iterator[Tone]:
    intervals = rng.choice(((12,), (12,), (3, 4), (8, 9), (15, 16), (24,)))
    for onset, span, pitch in tune:
        yield Tone(onset, span, pitch - rng.choice(intervals))


def murmur(tune: Tune, length: float, harmony: Harmony, rng: Random) -> Iterator[Tone]:
    """An inner voice that rocks just under the tune, in the same hand."""
    span, size = CROTCHET / rng.choice((2, 3, 4)), rng.randint(1, 3)
    for i, t in pulse(length, span):
        yield Tone(t, span, harmony.under(harmony.tune_at(t) - 1, t, size)[i % size])


def bass(tune: Tune, length: float, harmony: Harmony, rng: Random) -> Iterator[Tone]:
    span = rng.choice((CROTCHET, harmony.bar, harmony.bar))
    top, octaves = harmony.floor - rng.randint(12, 24), rng.choice(((0,), (0,), (0, 12)))
    for _, t in pulse(length, span):
        pitch = rng.choice(harmony.under(top, t, 2))
        yield from (Tone(t, span, pitch - octave) for octave in octaves)


def counterpoint(tune: Tune, length: float, harmony: Harmony, rng: Random) -> Iterator[Tone]:
    """A free voice that keeps under the tune."""
    spans = rng.choice(((1, 1, 2), (1,), (2, 2, 4), (2, 4, 4, 8)))
    centre = pitch = harmony.floor - rng.randint(2, 18)
    t = 0.0
    while t < length:
        span = rng.choice(spans) * CROTCHET / 4
        pitch += rng.choice((-5, -2, -2, -1, 1, 2, 2, 5)) + round((centre - pitch) / 6)
        yield Tone(t, span, min(pitch, harmony.tune_at(t) - 3))
        t += span


def descant(tune: Tune, length: float, harmony: Harmony, rng: Random) -> Iterator[Tone]:
    """Soft notes above the tune."""
    span, size = CROTCHET * rng.choice((0.25, 0.5, 1, 2)), rng.randint(1, 3)
    top = max(note.pitch for note in tune) + rng.randint(8, 20)
    for i, t in pulse(length, span):
        yield Tone(t, span, harmony.under(top, t, size)[i % size])


TEXTURES: list[tuple[Figure, ...]] = [
    (),
    (),
    (broken_chords,),
    (broken_chords,),
    (broken_chords, bass),
    (broken_chords, doubling),
    (wide_arpeggios,),
    (repeated_chords,),
    (repeated_chords, bass),
    (repeated_chords, doubling),
    (waltz,),
    (waltz, doubling),
    (chorale,),
    (chorale,),
    (chorale, murmur),
    (doubling,),
    (doubling, bass),
    (murmur, bass),
    (murmur, counterpoint),
    (bass,),
    (counterpoint,),
    (counterpoint, counterpoint),
]
