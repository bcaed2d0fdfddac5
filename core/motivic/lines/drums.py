"""A drum channel's line: of the pads struck together, the one that says most about the pattern."""

from motivic.note import Note

_SNARES = (38, 40, 37, 39)
_TOMS = (41, 43, 45, 47, 48, 50, 58)
_KICKS = (35, 36)
_CRASHES = (49, 52, 55, 57)
_TIMEKEEPERS = (22, 26, 42, 46, 51, 53, 59, 54, 69, 70, 82)
"""Hi-hats (with the edge zones of electronic kits), rides, tambourine and shakers."""
_HI_HAT_PEDAL = (44,)
_OTHER = 2
_RANKS = {
    pad: rank
    for rank, pads in enumerate((_HI_HAT_PEDAL, _TIMEKEEPERS, (), _CRASHES, _KICKS, _TOMS, _SNARES))
    for pad in pads
}
"""By General MIDI key; bells, hand drums and the like come above the timekeepers."""


def telling_pad(stroke: list[Note]) -> Note:
    """Touch is left out, so that each round of a groove gives the same line."""
    return max(stroke, key=lambda note: (_RANKS.get(note.pitch, _OTHER), note.pitch))
