"""Short ways to play motives among other music, and to read the cues back."""

import random

from motivic import Analyzer, events
from tests.benchmarks.corpus import analyse, messages
from tests.benchmarks.music import row, wander

MOTIVE = [(67, 0.6), (72, 0.2), (76, 0.4), (74, 0.4), (69, 0.6), (71, 0.2), (79, 0.4), (72, 1.2)]
OTHER = [(77, 0.2), (76, 0.2), (69, 0.6), (74, 0.3), (62, 0.3), (65, 0.6), (64, 1.2)]
THEME = tuple((onset, pitch) for onset, _, pitch, *_ in row(MOTIVE))
"""`MOTIVE`, as it is taught."""


def moved(steps, semitones=0, stretch=1.0):
    return [(pitch + semitones, wait * stretch) for pitch, wait in steps]


def among(*passages, seed=0):
    """Each passage in turn, after some aimless notes."""
    rng, steps = random.Random(seed), []
    for passage in passages:
        steps += [*wander(rng, 7), (rng.randint(60, 84), 1.0), *passage]
    return row(steps + wander(rng, 6))


def cues(said, *phases):
    return [e for e in said if type(e) is events.Motive and (not phases or e.phase in phases)]


def pitches(notes):
    return [pitch for _, pitch in notes]


def third_time(variant, config=None):
    """The discovery of the motive, and the later cues with its id, if it returns as the variant."""
    said = cues(analyse(among(MOTIVE, MOTIVE, variant), config))
    return said[0], [cue for cue in said[1:] if cue.id == said[0].id]


def play(analyzer: Analyzer, notes, start=0.0):
    return [e for t, message in messages(notes) for e in analyzer.feed(message, start + t)]
