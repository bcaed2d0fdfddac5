"""Turns the demo's score into timed MIDI messages."""

from collections.abc import Iterator

from motivic.midi import NOTE_OFF, NOTE_ON
from motivic_stream.demo.score import PIECE

CROTCHET = 0.38
"""Seconds."""
LEGATO = 0.94
"""The share of its written length for which a key is held."""
LEFT_HAND_SOFTER = 22
NATURALS = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}


def messages() -> list[tuple[float, bytes]]:
    """About a minute of piano music, in playing order."""
    timed, start = [], 0.0
    for right, left, loudness in PIECE:
        for hand, velocity in ((right, loudness), (left, loudness - LEFT_HAND_SOFTER)):
            t = start
            for pitch, seconds in _read(hand):
                if pitch is not None:
                    timed.append((round(t, 3), bytes((NOTE_ON, pitch, velocity))))
                    timed.append((round(t + seconds * LEGATO, 3), bytes((NOTE_OFF, pitch, 0))))
                t += seconds
        start = t
    return sorted(timed)


def _read(hand: str) -> Iterator[tuple[int | None, float]]:
    crotchets = 1.0
    for word in hand.split():
        name, _, length = word.partition(":")
        crotchets = float(length or crotchets)
        yield None if name == "-" else _pitch(name), crotchets * CROTCHET


def _pitch(name: str) -> int:
    return 12 * (int(name[-1]) + 1) + NATURALS[name[0]] + name.count("#") - name.count("b")
