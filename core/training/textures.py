"""Piano music made up from single-line tunes, so that which notes are the tune is known.

A piece is a chain of short sections, each with accompanying `figures` of its own.
"""

import math
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from training.corpus import Row
from training.figures import CROTCHET, TEXTURES, Harmony, Tone, Tune, descant

SECTIONS = 24
CLEAR_VOICING = 18
"""How much louder a tune must be, to be heard under a descant."""


class LabelledNote(NamedTuple):
    onset: float
    length: float
    pitch: int
    velocity: int
    in_tune: bool


def compose(tunes: Sequence[Sequence[Row]], voicing: float, rng: Random) -> list[LabelledNote]:
    """A score, at an even velocity, whose tune is to be played louder by `voicing`."""
    source, notes, start = rng.choice(tunes), [], 0.0
    register, pace = rng.gauss(71, 6), math.exp(rng.uniform(-0.7, 1.0))
    descants = rng.choice((0.05, 0.05, 0.8))
    for _ in range(SECTIONS):
        if rng.random() < 0.4:
            register = rng.gauss(72, 8)
        tune, length = excerpt(source, register, rng)
        figures = rng.choice(TEXTURES)
        if voicing >= CLEAR_VOICING and rng.random() < descants:
            figures += (descant,)
        if figures and rng.random() < 0.35:
            tune, length = with_a_rest(tune, length, rng)
        section = [LabelledNote(*tone, 64, True) for tone in tune]
        harmony = Harmony(tune, rng)
        for figure in figures:
            section += [
                LabelledNote(*tone, 64, False) for tone in figure(tune, length, harmony, rng)
            ]
        notes += [n._replace(onset=start + pace * n.onset, length=pace * n.length) for n in section]
        start += pace * (length + rng.choice((0, 0, 0, 1, 2)) * CROTCHET)
    # One key cannot be struck twice at once; where two voices meet, the tune has it.
    struck = {(round(n.onset, 2), n.pitch): n for n in sorted(notes, key=lambda n: n.in_tune)}
    return sorted(n for n in struck.values() if 21 <= n.pitch <= 108)


def excerpt(source: Sequence[Row], register: float, rng: Random) -> tuple[Tune, float]:
    """A few bars of a tune, often made more pianistic, and their length."""
    first = rng.randrange(max(1, len(source) - 12))
    notes = [Tone(*row[:3]) for row in source[first : first + 48]]
    begin, length = notes[0].onset, rng.choice((8, 12, 16)) * CROTCHET
    notes = [n for n in notes if n.onset < begin + length - 0.01]
    shift = round(register - sum(n.pitch for n in notes) / len(notes))
    tune = [
        Tone(n.onset - begin, min(n.length, begin + length - n.onset), n.pitch + shift)
        for n in notes
    ]
    style = rng.random()
    if style < 0.2:
        tune = with_runs(tune, rng)
    elif style < 0.3:
        tune = passagework(length, round(register), rng)
    elif style < 0.42:
        cut, leap = rng.uniform(0, length), rng.choice((-12, -7, 7, 12))
        tune = [Tone(onset, span, pitch + leap * (onset > cut)) for onset, span, pitch in tune]
    if rng.random() < 0.2:
        tune = [Tone(onset, min(span, CROTCHET) / 2, pitch) for onset, span, pitch in tune]
    return tune, length


def with_runs(tune: Tune, rng: Random) -> Tune:
    notes = []
    for onset, span, pitch in tune:
        count = round(4 * span / CROTCHET) if rng.random() < 0.5 else 1
        step = rng.choice((-3, -2, -2, -1, 1, 2, 2, 4))
        for i in range(count := min(max(count, 1), 8)):
            notes.append(Tone(onset + i * span / count, span / count, pitch + step * min(i, 5 - i)))
    return notes


def passagework(length: float, register: int, rng: Random) -> Tune:
    """Scales and arpeggios that sweep over a few octaves."""
    span, steps = CROTCHET / rng.choice((2, 3, 4)), rng.choice(((1, 2, 2), (3, 4, 5)))
    pitch, direction, notes = register, rng.choice((-1, 1)), []
    for i in range(round(length / span)):
        notes.append(Tone(i * span, span, pitch))
        if rng.random() < 0.15 or direction * (pitch - register) > 11:
            direction = -direction
        pitch += direction * rng.choice(steps)
    return notes


def with_a_rest(tune: Tune, length: float, rng: Random) -> tuple[Tune, float]:
    """The tune stops for a while, perhaps before it has begun, and the accompaniment goes on."""
    at, rest = rng.choice(tune).onset, rng.choice((2, 3, 4, 4, 8, 12)) * CROTCHET
    return [n._replace(onset=n.onset + rest * (n.onset >= at)) for n in tune], length + rest
