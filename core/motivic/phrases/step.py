"""The move into each note of a line, and the line's pace."""

from dataclasses import dataclass

from motivic.note import Note
from motivic.tonality import C_MAJOR, Tonality

SHORTEST_WAIT = 0.02
LONGEST_WAIT = 6.0
"""Seconds between onsets are held within these limits, so that no outlier skews a trend."""
FIRST_PULSE = 0.4
PULSE_MEMORY = 16
"""The pulse follows about this many notes."""


@dataclass(slots=True, eq=False)
class Step:
    """A note, with all that is known on its onset of the way there, and the verdicts on it."""

    index: int
    onset: float
    pitch: int
    interval: int = 0
    wait: float = LONGEST_WAIT
    """Seconds since the previous onset."""
    rest: float = 0.0
    """The part of `wait` after the previous note stopped sounding."""
    accent: int = 0
    """The change of velocity."""
    pulse: float = FIRST_PULSE
    """The usual `wait` of late."""
    key: Tonality = C_MAJOR
    repeat_length: int = 0
    """How many intervals, up to this note, repeat an earlier stretch of the line."""
    repeat_distance: int = 0
    """How many notes back the latest such stretch ended; 0 if there is none."""

    chance: float = 1.0
    """The latest estimate of the probability that a phrase begins here, from the line alone."""
    accompanied: bool = False
    """If so, the verdict is from the whole texture, and is final."""
    opens: bool = True
    """Whether listeners have been told that one does."""


def step_into(note: Note, previous: Note, last: Step) -> Step:
    """The step from `previous`, which `last` led to."""
    index = last.index + 1
    wait = note.onset - previous.onset
    wait = SHORTEST_WAIT if wait < SHORTEST_WAIT else LONGEST_WAIT if wait > LONGEST_WAIT else wait
    length = wait if previous.end is None else previous.end - previous.onset
    # A geometric mean, which a long note hardly moves and which follows a new tempo either way.
    pulse = last.pulse * (wait / last.pulse) ** (1 / min(index, PULSE_MEMORY))
    return Step(
        index,
        note.onset,
        note.pitch,
        note.pitch - previous.pitch,
        wait,
        wait - length if length < wait else 0.0,
        note.velocity - previous.velocity,
        pulse,
        note.key,
    )
