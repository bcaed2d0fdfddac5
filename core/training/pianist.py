"""Plays a made-up score, exactly or as a pianist might."""

import math
from random import Random

from training.textures import LabelledNote


def sequence(score: list[LabelledNote], velocity: int, voicing: int) -> list[LabelledNote]:
    """In exact time, with one velocity for the tune and a lower one for all the rest."""
    return [note._replace(velocity=velocity - voicing * (not note.in_tune)) for note in score]


def play(score: list[LabelledNote], voicing: float, rng: Random) -> list[LabelledNote]:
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
        velocity = min(127, max(1, round(velocity)))
        notes.append(LabelledNote(start, max(0.04, length), pitch, velocity, in_tune))
    return notes
