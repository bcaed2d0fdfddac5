"""Seeded music that needs no data folder, as rows of [onset, length, pitch, velocity, channel]."""

import heapq
import itertools
import random

MAJOR = (0, 2, 4, 5, 7, 9, 11)


def pitch_of(degree):
    return 12 * (degree // 7) + MAJOR[degree % 7]


def row(steps, start=0.0, channel=0, velocity=80):
    """Steps of (pitch, seconds to the next note), played one after another."""
    notes = []
    for pitch, wait in steps:
        notes.append([start, 0.9 * wait, pitch, velocity, channel])
        start += wait
    return notes


def wander(rng, count):
    """A melody with nothing in it but what chance puts there."""
    pitch, steps = 72, []
    for _ in range(count):
        pitch = rng.choice([p for p in range(60, 85) if 0 < abs(p - pitch) <= 9])
        steps.append((pitch, rng.choice((0.2, 0.3, 0.4, 0.6))))
    return steps


def tune(rng):
    """Endless phrases, built from a changing stock of figures in changing keys."""

    def figure():
        moves = (-4, -2, -1, -1, -1, 0, 1, 1, 1, 2, 3)
        return [
            (rng.choice(moves), rng.choice((1, 1, 1, 2, 2, 3))) for _ in range(rng.randint(3, 9))
        ]

    stock, phrases = [figure() for _ in range(12)], []
    while True:
        if phrases and rng.random() < 0.25:
            yield from rng.choice(phrases)
            continue
        stock[rng.randrange(12)] = figure()
        degree, key, unit = rng.randint(38, 44), rng.randint(-4, 4), rng.uniform(0.11, 0.2)
        phrase = []
        for _ in range(rng.randint(2, 4)):
            for move, length in rng.choice(stock) if rng.random() < 0.7 else figure():
                degree = min(50, max(35, degree + move))
                phrase.append((pitch_of(degree) + key, length * unit))
        phrase[-1] = phrase[-1][0], 6 * unit
        phrases = [*phrases[-7:], phrase]
        yield from phrase


def solo(seed):
    rng, now = random.Random(seed), 0.0
    for pitch, wait in tune(rng):
        yield [now, min(0.9 * wait, 0.6), pitch, rng.randint(70, 90), 0]
        now += wait * rng.uniform(0.97, 1.03)


def piano(seed):
    """The tune over chords and a bass."""
    rng = random.Random(seed)
    for i, note in enumerate(solo(seed)):
        yield note
        onset, length, pitch, velocity, _ = note
        below = rng.choice([(), (), (9,), (5, 8), (8, 15)]) + (24,) * (i % 3 == 0)
        for interval in below:
            yield [onset + rng.uniform(0, 0.02), length, pitch - interval, velocity - 20, 0]


def drums(seed):
    rng, now = random.Random(seed), 0.0
    while True:
        bar = [rng.choice([(42,), (42,), (36, 42), (38, 42)]) for _ in range(8)]
        for pads in bar * rng.randint(1, 6):
            for pad in pads:
                yield [now, 0.05, pad, rng.randint(70, 110), 9]
            now += 0.2


def loop(pitches, wait=0.125):
    for i, pitch in enumerate(itertools.cycle(pitches)):
        yield [i * wait, 0.8 * wait, pitch, 80, 0]


def noise(seed, pitches=range(21, 109)):
    rng, now = random.Random(seed), 0.0
    while True:
        yield [now, rng.uniform(0.02, 0.4), rng.choice(pitches), rng.randint(1, 127), 0]
        now += rng.choice((0.06, 0.12, 0.24))


def echoes(seed):
    waiting = []
    for onset, length, pitch, velocity, _ in solo(seed):
        while waiting and waiting[0][0] < onset:
            yield heapq.heappop(waiting)
        for channel in range(16):
            heapq.heappush(waiting, [onset + channel / 2, length, pitch, velocity, channel])


def clusters(seed):
    rng = random.Random(seed)
    for i in itertools.count():
        for channel in range(16):
            low = rng.randint(30, 90)
            for pitch in range(low, low + rng.randint(3, 10)):
                yield [i * 0.25, 0.2, pitch, rng.randint(40, 110), channel]


def first(count, notes):
    return list(itertools.islice(notes, count))
