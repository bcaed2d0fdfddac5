"""How a line arrives at each of its notes, and the line's pace.

>>> first = Note(0.0, 60, 80, channel=1, end=0.25)
>>> arrival = arrival_at(Note(1.0, 67, 90, channel=1), 1.0, first, Arrival(0, 0.0, 60))
>>> arrival.interval, arrival.wait, arrival.rest, arrival.accent
(7, 1.0, 0.75, 10)
"""

from dataclasses import dataclass

from motivic.note import Note
from motivic.tonality import C_MAJOR, Tonality

# The time between onsets is held within these limits, so that no outlier skews a trend.
MIN_WAIT_SECONDS = 0.02
MAX_WAIT_SECONDS = 6.0

FIRST_PULSE_SECONDS = 0.4
PULSE_MEMORY_NOTES = 16


@dataclass(slots=True, eq=False)
class Arrival:
    """A note, with all that is known on its onset of the way there, and the verdicts on it."""

    index: int
    onset: float
    pitch: int
    interval: int = 0
    wait: float = MAX_WAIT_SECONDS
    """Seconds since the previous onset."""
    rest: float = 0.0
    """The part of `wait` after the previous note stopped sounding."""
    accent: int = 0
    """The change of velocity."""
    pulse: float = FIRST_PULSE_SECONDS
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


def arrival_at(note: Note, onset: float, previous: Note, last: Arrival) -> Arrival:
    """The arrival at `note` if it is struck at `onset`, from `previous`, which `last` describes."""
    index = last.index + 1
    wait = onset - previous.onset
    if wait < MIN_WAIT_SECONDS:
        wait = MIN_WAIT_SECONDS
    elif wait > MAX_WAIT_SECONDS:
        wait = MAX_WAIT_SECONDS
    length = wait if previous.end is None else previous.end - previous.onset
    # A geometric mean, which a long note hardly moves and which follows a new tempo either way.
    pulse = last.pulse * (wait / last.pulse) ** (1 / min(index, PULSE_MEMORY_NOTES))
    return Arrival(
        index,
        onset,
        note.pitch,
        note.pitch - previous.pitch,
        wait,
        wait - length if length < wait else 0.0,
        note.velocity - previous.velocity,
        pulse,
        note.key,
    )
