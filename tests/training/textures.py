"""Piano music made up from single-line tunes, so that which notes are the tune is known.

A piece is a chain of short sections, each with an accompaniment figure of its own. Notes are
[onset, length, pitch, velocity, is it in the tune].
"""

import math
from bisect import bisect_right

SECTIONS = 24
CLEAR_VOICING = 18
"""How much louder a tune must be, to be heard under a descant."""
CROTCHET = 0.5
"""In the tunes' own seconds."""
TRIADS = [{(root + step) % 12 for step in (0, third, 7)} for root in range(12) for third in (3, 4)]
BROKEN_CHORDS = [(0, 2, 1, 2), (0, 1, 2, 1), (0, 1, 2), (0, 2, 3, 2), (0, 1, 2, 3), (1, 2), (0, 3)]


def compose(tunes, voicing, rng):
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
        section = [[*note, 64, True] for note in tune]
        harmony = Harmony(tune, rng)
        for figure in figures:
            section += [[*note, 64, False] for note in figure(tune, length, harmony, rng)]
        notes += [[start + pace * n[0], pace * n[1], *n[2:]] for n in section]
        start += pace * (length + rng.choice((0, 0, 0, 1, 2)) * CROTCHET)
    # One key cannot be struck twice at once; where two voices meet, the tune has it.
    struck = {(round(n[0], 2), n[2]): n for n in sorted(notes, key=lambda n: n[4])}
    return sorted(n for n in struck.values() if 21 <= n[2] <= 108)


def excerpt(source, register, rng):
    """A few bars of a tune, often made more pianistic, and their length."""
    first = rng.randrange(max(1, len(source) - 12))
    begin, length = source[first][0], rng.choice((8, 12, 16)) * CROTCHET
    notes = [n for n in source[first : first + 48] if n[0] < begin + length - 0.01]
    shift = round(register - sum(n[2] for n in notes) / len(notes))
    tune = [[n[0] - begin, min(n[1], begin + length - n[0]), n[2] + shift] for n in notes]
    style = rng.random()
    if style < 0.2:
        tune = with_runs(tune, rng)
    elif style < 0.3:
        tune = passagework(length, round(register), rng)
    elif style < 0.42:
        cut, leap = rng.uniform(0, length), rng.choice((-12, -7, 7, 12))
        tune = [[onset, span, pitch + leap * (onset > cut)] for onset, span, pitch in tune]
    if rng.random() < 0.2:
        tune = [[onset, min(span, CROTCHET) / 2, pitch] for onset, span, pitch in tune]
    return tune, length


def with_runs(tune, rng):
    notes = []
    for onset, span, pitch in tune:
        count = round(4 * span / CROTCHET) if rng.random() < 0.5 else 1
        step = rng.choice((-3, -2, -2, -1, 1, 2, 2, 4))
        for i in range(count := min(max(count, 1), 8)):
            notes.append([onset + i * span / count, span / count, pitch + step * min(i, 5 - i)])
    return notes


def passagework(length, register, rng):
    """Scales and arpeggios that sweep over a few octaves."""
    span, steps = CROTCHET / rng.choice((2, 3, 4)), rng.choice(((1, 2, 2), (3, 4, 5)))
    pitch, direction, notes = register, rng.choice((-1, 1)), []
    for i in range(round(length / span)):
        notes.append([i * span, span, pitch])
        if rng.random() < 0.15 or direction * (pitch - register) > 11:
            direction = -direction
        pitch += direction * rng.choice(steps)
    return notes


def with_a_rest(tune, length, rng):
    """The tune stops for a while, perhaps before it has begun, and the accompaniment goes on."""
    at, rest = rng.choice(tune)[0], rng.choice((2, 3, 4, 4, 8, 12)) * CROTCHET
    return [[onset + rest * (onset >= at), *more] for onset, *more in tune], length + rest


class Harmony:
    """A triad for each bar that fits the tune, and room for it under the tune."""

    def __init__(self, tune, rng):
        self.bar = rng.choice((2, 3, 4)) * CROTCHET
        self._tune, self._onsets = tune, [note[0] for note in tune]
        self.floor = min(note[2] for note in tune)
        self._rng, self._chords = rng, {}

    def tune_at(self, t):
        return self._tune[max(0, bisect_right(self._onsets, t + 0.001) - 1)][2]

    def under(self, pitch, t, count):
        """The chord's `count` highest notes under a pitch, from the lowest up."""
        bar = int(t / self.bar + 0.001)
        if bar not in self._chords:
            fitting = [triad for triad in TRIADS if self.tune_at(t) % 12 in triad]
            self._chords[bar] = self._rng.choice(fitting)
        return [p for p in range(pitch - 36, pitch) if p % 12 in self._chords[bar]][-count:]


def pulse(length, span):
    return [(i, i * span) for i in range(math.ceil(length / span - 0.001))]


def broken_chords(tune, length, harmony, rng):
    figure, span = rng.choice(BROKEN_CHORDS), CROTCHET / rng.choice((2, 2, 3, 4))
    top, hold = harmony.floor - rng.randint(-1, 10), rng.choice((1, 1, 1, 2))
    for i, t in pulse(length, span):
        yield t, span * hold, harmony.under(top, t, max(figure) + 1)[figure[i % len(figure)]]


def wide_arpeggios(tune, length, harmony, rng):
    count, top = rng.choice((4, 6, 8)), harmony.floor - rng.randint(-3, 5)
    figure = rng.choice(((0, 2, 3, 4, 5, 6, 5, 4), (0, 2, 4, 6, 4, 2, 4, 2), (0, 4, 5, 6) * 2))
    for i, t in pulse(length, harmony.bar / count):
        yield t, harmony.bar / count, harmony.under(top, t, 7)[figure[i % count]]


def repeated_chords(tune, length, harmony, rng):
    span = rng.choice((CROTCHET / 2, CROTCHET, CROTCHET, harmony.bar))
    top, size = harmony.floor - rng.randint(-1, 9), rng.randint(1, 3)
    touch = rng.uniform(0.5, 1)
    for _, t in pulse(length, span):
        yield from ((t, span * touch, pitch) for pitch in harmony.under(top, t, size))


def waltz(tune, length, harmony, rng):
    span, beats = CROTCHET / rng.choice((1, 1, 2)), rng.choice((2, 3, 3, 4))
    top, size = harmony.floor - rng.randint(-2, 7), rng.randint(2, 3)
    touch = rng.uniform(0.4, 1)
    for i, t in pulse(length, span):
        chord = harmony.under(top, t, size) if i % beats else harmony.under(top - 14, t, 1)
        yield from ((t, span * touch, pitch) for pitch in chord)


def chorale(tune, length, harmony, rng):
    """Chords that move with the tune."""
    size, share = rng.randint(1, 3), rng.uniform(0.5, 1.2)
    for onset, span, pitch in tune:
        if rng.random() < share:
            for under in harmony.under(pitch - 2, onset, size) + harmony.under(
                pitch - 17, onset, 1
            ):
                yield onset, span, under


def doubling(tune, length, harmony, rng):
    intervals = rng.choice(((12,), (12,), (3, 4), (8, 9), (15, 16), (24,)))
    for onset, span, pitch in tune:
        yield onset, span, pitch - rng.choice(intervals)


def murmur(tune, length, harmony, rng):
    """An inner voice that rocks just under the tune, in the same hand."""
    span, size = CROTCHET / rng.choice((2, 3, 4)), rng.randint(1, 3)
    for i, t in pulse(length, span):
        yield t, span, harmony.under(harmony.tune_at(t) - 1, t, size)[i % size]


def bass(tune, length, harmony, rng):
    span = rng.choice((CROTCHET, harmony.bar, harmony.bar))
    top, octaves = harmony.floor - rng.randint(12, 24), rng.choice(((0,), (0,), (0, 12)))
    for _, t in pulse(length, span):
        pitch = rng.choice(harmony.under(top, t, 2))
        yield from ((t, span, pitch - octave) for octave in octaves)


def counterpoint(tune, length, harmony, rng):
    """A free voice that keeps under the tune."""
    spans = rng.choice(((1, 1, 2), (1,), (2, 2, 4), (2, 4, 4, 8)))
    centre = pitch = harmony.floor - rng.randint(2, 18)
    t = 0.0
    while t < length:
        span = rng.choice(spans) * CROTCHET / 4
        pitch += rng.choice((-5, -2, -2, -1, 1, 2, 2, 5)) + round((centre - pitch) / 6)
        yield t, span, min(pitch, harmony.tune_at(t) - 3)
        t += span


def descant(tune, length, harmony, rng):
    """Soft notes above the tune."""
    span, size = CROTCHET * rng.choice((0.25, 0.5, 1, 2)), rng.randint(1, 3)
    top = max(note[2] for note in tune) + rng.randint(8, 20)
    for i, t in pulse(length, span):
        yield t, span, harmony.under(top, t, size)[i % size]


TEXTURES = [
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


def sequence(score, velocity, voicing):
    """In exact time, with one velocity for the tune and one for all the rest."""
    return [[*note[:3], velocity - voicing * (not note[4]), note[4]] for note in score]


def play(score, voicing, rng):
    """As a pianist might: the tune is louder, comes a little early, and its notes overlap."""
    level = rng.uniform(30, 85)
    lead, spread = rng.uniform(0, 0.035), rng.uniform(0.004, 0.016)
    overlap, unevenness = rng.uniform(-0.03, 0.09), rng.uniform(3, 8)
    swell, period, phase = rng.uniform(3, 16), rng.uniform(0.6, 3), rng.uniform(0, 6)
    notes = []
    for onset, length, pitch, _, in_tune in score:
        velocity = level + swell * math.sin(phase + onset / period) + rng.gauss(0, unevenness)
        early = rng.gauss(0, spread) * (3 if rng.random() < 0.05 else 1)
        if in_tune:
            velocity, early = velocity + voicing * rng.uniform(0.5, 1.3), early + lead
        if rng.random() < (0.75 if in_tune else 0.5):
            length += overlap + rng.gauss(0, 0.04)
        else:
            length *= rng.uniform(0.3, 1.0 if in_tune else 1.3)  # Left to the pedal.
        if rng.random() < 0.001:
            length = 20  # A lost note-off.
        start = 1 + onset + 0.08 * math.sin(onset * 1.7) - early
        notes.append([start, max(0.04, length), pitch, min(127, max(1, round(velocity))), in_tune])
    return notes
