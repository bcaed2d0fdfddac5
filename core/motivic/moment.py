"""The moment, which passes from stage to stage. Each stage writes one field, and reads the rest."""

from dataclasses import dataclass, field

from motivic.events import Beat, Chord
from motivic.note import Note
lazy from motivic.miner.voice import MinedVoice

SAME_ONSET = 0.035
"""Seconds within which notes make one onset, whatever the chord window."""
LONGEST_DOUBT = 0.049
"""Seconds for which a note may wait to show what it is, since a cue is late after 50 ms."""


@dataclass(slots=True, eq=False)
class Moment:
    """What one player struck together: a chord, or a single note."""

    t: float
    """When the chord window closed."""
    notes: list[Note]
    """In the order that they came."""

    beat: Beat | None = None
    on_beat: bool = False
    """From `rhythm`: the latest beat, and whether these notes fall on one."""
    chord: Chord | None = None
    """From `harmony`: the chord before these notes."""
    voices: list[Note] = field(default_factory=list)
    """From `lines`: the notes that belong to a line, the melody last."""
    accompanied: bool = False
    """From `lines`: whether this player has lately had more than one voice."""
    boundaries: dict[Note, float] = field(default_factory=dict)
    """From `phrases`: for each voice, the probability that a phrase begins on it, judged alone."""
    patterns: dict[Note, MinedVoice] = field(default_factory=dict)
    """From `miner`: for each voice, its line, with the patterns and the cycle that end on it."""
