"""The note that passes from stage to stage, each of which fills in its own fields."""

from dataclasses import dataclass
from typing import TypeAlias

DRUM_CHANNEL = 10
"""In General MIDI."""

Item: TypeAlias = tuple[str, int]
"""A dimension's name, and a value along it."""
Description: TypeAlias = tuple[Item, ...]


@dataclass(slots=True, eq=False)
class Note:
    """Never refers to another note, so that a forgotten one is freed at once."""

    onset: float
    pitch: int
    velocity: int
    channel: int
    drum: bool = False
    beat: int | None = None
    """Place in the bar, in MIDI clocks (24 to a crotchet), while a clock runs."""
    key_up: float | None = None
    """When the key was let go; None while it is down."""
    end: float | None = None
    """When it stopped sounding, which the pedal may put off; None while it sounds."""

    line: int | None = None
    """0 for the channel's melody, 1 and up for other voices, None for accompaniment."""

    index: int = 0
    """How many notes of its line came before it."""
    ioi: float = 0.0
    """Seconds since the onset of the line's previous note; 0 for its first."""
    degree: int = 0
    """The pitch as a step of the staff, seven to the octave."""
    accent: bool = False
    description: Description = ()
    """What the miner compares: the note, and the way to it from the previous one."""
