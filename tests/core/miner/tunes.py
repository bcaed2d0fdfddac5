"""Short ways to write a line of notes and to read patterns back."""

from motivic.miner import MinerSettings
from motivic.note import Note
from motivic.patterns import mine

EXHAUSTIVE = {"window": None, "budget": None, "short_term": None, "cycles": False, "ornament": 0}
SCALE = {"C": 60, "D": 62, "E": 64, "F": 65, "G": 67, "A": 69, "B": 71}


def line(pitches, lengths=None, channel=1):
    notes, onset = [], 0.0
    for i, pitch in enumerate(pitches):
        notes.append(Note(onset, pitch, 80, channel, line=0))
        onset += lengths[i] if lengths else 0.5
    return notes


def letters(text):
    return line([ord(letter) for letter in text])


def patterns(*lines, dimensions=("pitch",), **changes):
    return list(mine(lines, MinerSettings(dimensions=dimensions, **EXHAUSTIVE | changes)))


def words(text, **changes):
    """Each pattern of a text, and how often it occurs. A cycle is in brackets."""
    found = {}
    for pattern in patterns(letters(text), **changes):
        word = "".join(chr(step["pitch"]) for step in pattern.description)
        found[f"({word})" if pattern.cyclic else word] = len(pattern.occurrences)
    return found
