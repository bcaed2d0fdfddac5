"""A drum channel's line: of the pads struck together, the one that says most about the pattern."""

from motivic.note import Note
from motivic.pads import CRASHES, HI_HAT_PEDAL, KICKS, SNARES, TIMEKEEPERS, TOMS

_OTHER_RANK = 2
_RANKS = {
    pad: rank
    for rank, pads in enumerate((HI_HAT_PEDAL, TIMEKEEPERS, (), CRASHES, KICKS, TOMS, SNARES))
    for pad in pads
}
"""Bells, hand drums and the like come above the timekeepers."""


def main_pad(stroke: list[Note]) -> Note:
    """Touch is left out, so that each round of a groove gives the same line."""
    return max(stroke, key=lambda note: (_RANKS.get(note.pitch, _OTHER_RANK), note.sound))
