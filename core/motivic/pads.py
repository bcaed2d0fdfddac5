"""The drum kit, by General MIDI key."""

from motivic.note import Note

KICKS = (35, 36)
SNARES = (38, 40, 37, 39)
"""With the side stick and the clap."""
TOMS = (41, 43, 45, 47, 48, 50, 58)
CRASHES = (49, 52, 55, 57)
TIMEKEEPERS = (22, 26, 42, 46, 51, 53, 59, 54, 69, 70, 82)
"""Hi-hats (with the edge zones of electronic kits), rides, tambourine and shakers."""
HI_HAT_PEDAL = (44,)


def loudest(notes: list[Note], pads: tuple[int, ...]) -> int:
    """The highest velocity on these pads; 0 if none was struck."""
    return max([note.velocity for note in notes if note.drum and note.pitch in pads], default=0)
