"""Made-up tunes, and what real instruments do to them. Each fault gives timed messages."""

import random
from itertools import pairwise

from tests.benchmarks.music import pitch_of
from tests.core.playing import control, off, on


def piece(seed):
    """A tune three times, with two other phrases between."""
    rng = random.Random(seed)

    def phrase(size):
        degree, steps = rng.randint(39, 43), []
        for _ in range(size):
            degree = min(48, max(37, degree + rng.choice((-3, -2, -1, -1, 0, 1, 1, 2, 3))))
            steps.append((pitch_of(degree), rng.choice((1, 1, 2, 2, 3))))
        return [*steps[:-1], (steps[-1][0], 4)]

    tune, unit, t, notes = phrase(rng.randint(12, 16)), rng.uniform(0.2, 0.28), 1.0, []
    for steps in (tune, phrase(7), tune, phrase(8), tune):
        for pitch, beats in steps:
            notes.append([round(t, 3), 0.9 * beats * unit, pitch, rng.randint(72, 92)])
            t += beats * unit
        t += 4.5 * unit
    return notes


def timed(notes):
    """A key may overlap itself."""
    pairs = [((t, on(p, v, *c)), (t + length, off(p, *c))) for t, length, p, v, *c in notes]
    return sorted([(round(t, 4), m) for pair in pairs for t, m in pair], key=lambda m: m[0])


def ghosts(notes, rng):
    loudest, longest = rng.randint(8, 22), rng.uniform(0.02, 0.06)
    return timed(
        notes
        + [
            [t + length * rng.uniform(0.5, 1.05), rng.uniform(0.01, longest), pitch + shift, soft]
            for t, length, pitch, _ in rng.sample(notes, len(notes) // 3)
            for shift, soft in [(rng.choice((-7, -5, -1, 5, 12)), rng.randint(3, loudest))]
        ]
    )


def fingerings(notes, rng, longest=0.03):
    played = []
    for (t, length, pitch, velocity), (then, _, following, _) in pairwise(notes):
        if abs(following - pitch) > 2 and then - t < 0.9 and rng.random() < 0.5:
            blip = rng.uniform(0.012, longest)
            length = then - t - blip
            played.append([then - blip, blip, (pitch + following) // 2, velocity])
        played.append([t, length, pitch, velocity])
    return timed([*played, notes[-1]])


def cuts(notes, rng):
    played, gap = [], rng.choice((0, 0.005, 0.011))
    for t, length, pitch, velocity in notes:
        if length > 0.4 and t > 2.5 and rng.random() < 0.6:
            cut = length * rng.uniform(0.3, 0.7)
            played.append([t, cut - gap, pitch, velocity])
            t, length, velocity = t + cut, length - cut, velocity - rng.randint(-3, 12)
        played.append([t, length, pitch, velocity])
    return timed(played)


def triggers(notes, rng):
    length = rng.choice((0, 0.001, 0.01))
    return timed([[t, length, *rest] for t, _, *rest in notes])


def overlaps(notes, rng):
    more = rng.uniform(0.035, 0.15)
    return timed([[t, length / 0.9 + more, *rest] for t, length, *rest in notes])


def drone(notes, rng):
    keys = rng.choice([(48, 55), (36,), (36, 43, 48), (50, 57)])
    return timed(notes + [[0.6, notes[-1][0] + 1, key, 75] for key in keys])


def octaves(notes, rng):
    return timed(notes + [[t + rng.uniform(0, 0.01), s, p - 12, v] for t, s, p, v in notes])


def chords(notes, rng, gap=0.0, down=False):
    """Under the longer notes."""
    shape, softer = rng.choice([(5, 8, 12), (4, 7, 12), (5, 9, 12, 17, 24)]), rng.choice((0, 20))
    under = [
        [t + gap * k * (1 if down else -1), length, pitch - interval, velocity - softer]
        for t, length, pitch, velocity in notes
        for k, interval in enumerate(shape, 1)
        if length > 0.35
    ]
    return timed(notes + [[t, min(s, s - gap * 5 * down), p, v] for t, s, p, v in under])


def rolls(notes, rng):
    return chords(notes, rng, rng.uniform(0.015, 0.045))


def downstrokes(notes, rng):
    return chords(notes, rng, rng.uniform(0.012, 0.045), down=True)


def layers(notes, rng):
    shift, lag, channels = (
        rng.choice((0, 0, -12)),
        rng.uniform(-0.002, 0.01),
        rng.choice(["2", "35"]),
    )
    copies = [[t + lag, s, p + shift, v - 9, int(c)] for t, s, p, v in notes for c in channels]
    return timed(notes + copies)


def strings(notes, rng):
    first = rng.choice((1, 7, 11))
    return timed([[t, s + 0.05, p, v, first + (p - 55) // 6] for t, s, p, v in notes])


def slurs(notes, rng):
    """Each bend takes a moment, and has vibrato on it."""
    reach, glide = rng.choice((12, 24)), rng.choice((0, 0.02))
    played = [(0, control(number, value)) for number, value in ((101, 0), (100, 0), (6, reach))]
    key = last = ends = None

    def bend(t, semitones):
        value = 8192 + round(8191 * semitones / reach)
        played.append((round(t, 4), (0xE0, value & 127, value >> 7)))

    for t, length, pitch, velocity in notes:
        if (
            key
            and pitch != last
            and abs(pitch - key) < reach
            and t - ends < 0.2
            and rng.random() < 0.7
        ):
            bend(t - glide / 2, (last + pitch) / 2 - key)
        else:
            played += [(ends, off(key))] if key else []
            played.append((t, on(key := pitch, velocity)))
        for k in range(int(length / 0.02)):
            bend(
                t + 0.02 * k, pitch - key + (k > 6) * (0, 0.2, 0.3, 0.2, 0, -0.2, -0.3, -0.2)[k % 8]
            )
        last, ends = pitch, t + length
    return sorted([*played, (ends, off(key))], key=lambda pair: pair[0])


FAULTS = (
    *(ghosts, fingerings, cuts, triggers, overlaps, drone, octaves),
    *(chords, rolls, downstrokes, layers, strings, slurs),
)
