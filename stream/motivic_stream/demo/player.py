"""Plays the demo's score as a person would: no two notes are quite alike in time or touch."""

import math
from collections.abc import Iterator
from random import Random

from motivic.midi import NOTE_OFF, NOTE_ON
from motivic_stream.demo.score import PIECE

CROTCHET = 0.5
"""Seconds."""
BAR, SECTION = 4, 16
"""Crotchets."""
RUBATO, UNEVENNESS = 0.04, 0.01
"""The most seconds by which a section strays from strict time, and a note from its section."""
LEGATO = 0.92
"""The share of its written length for which a key is held."""
LEFT_HAND_SOFTER, DOWNBEAT_LOUDER, UNEVEN_TOUCH = 24, 6, 4
NATURALS = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}


def messages(seed: int = 1) -> list[tuple[float, bytes]]:
    """About a minute of piano music, in playing order. Each seed is another performance."""
    random, timed = Random(seed), []
    for number, (right, left, loudness) in enumerate(PIECE):
        for hand, touch in ((right, loudness), (left, loudness - LEFT_HAND_SOFTER)):
            for pitch, start, length in _read(hand, start=number * SECTION):
                onset = _seconds(start) + random.uniform(0, 2 * UNEVENNESS)
                release = _seconds(start + length * LEGATO)
                velocity = touch + random.randint(-UNEVEN_TOUCH, UNEVEN_TOUCH)
                velocity += DOWNBEAT_LOUDER if start % BAR == 0 else 0
                timed.append((round(onset, 3), bytes((NOTE_ON, pitch, velocity))))
                timed.append((round(release, 3), bytes((NOTE_OFF, pitch, 0))))
    return sorted(timed)


def _seconds(crotchets: float) -> float:
    """Each section hurries a little in its middle, and broadens at its ends."""
    return crotchets * CROTCHET + RUBATO * math.sin(math.tau * crotchets / SECTION)


def _read(hand: str, start: float) -> Iterator[tuple[int, float, float]]:
    """Each note's pitch, and its start and length in crotchets."""
    length = 1.0
    for word in hand.replace("|", "").split():
        names, _, written = word.partition(":")
        length = float(written or length)
        if names != "-":
            yield from ((_pitch(name), start, length) for name in names.split("+"))
        start += length


def _pitch(name: str) -> int:
    return 12 * (int(name[-1]) + 1) + NATURALS[name[0]] + name.count("#") - name.count("b")
