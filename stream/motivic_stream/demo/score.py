"""The French tune "Ah, vous dirai-je maman", arranged after Mozart's variations, K. 265.

Both are in the public domain. A word is a note or a rest (`-`). A length in crotchets may follow
a colon, and holds until the next one.
"""

from typing import NamedTuple


class Section(NamedTuple):
    right: str
    left: str
    velocity: int


CALL = Section("C5:1 C5 G5 G5 A5 A5 G5:1.5 -:.5", "-:8", 84)
ECHO = Section("C6:1 C6 G6 G6 A6 A6 G6:1.5 -:.5", "-:8", 66)
THEME = Section(
    "C5:1 C5 G5 G5 A5 A5 G5:1.5 -:.5  F5:1 F5 E5 E5 D5 D5 C5:1.5 -:.5",
    "C3:1 C4 E4 C4 F4 C4 E4:1.5 -:.5  D4:1 B3 C4 A3 F3 G3 C3:1.5 -:.5",
    82,
)
MIDDLE = Section(
    "G5:1 G5 F5 F5 E5 E5 D5:1.5 -:.5  G5:1 G5 F5 F5 E5 E5 D5:1.5 -:.5",
    "E4:1 G3 D4 G3 C4 G3 B3:1.5 -:.5  E4:1 G3 D4 G3 C4 G3 B3:1.5 -:.5",
    74,
)
ORNAMENTED = Section(
    "D5:.25 C5 B4 C5 B4 C5 B4 C5  A5 G5 F#5 G5 F#5 G5 F#5 G5 "
    "G#5 A5 C6 B5 D6 C6 B5 A5  A5 G5 E6 D6 C6 B5 A5 G5 "
    "G5 F5 D6 C6 B5 A5 G5 F5  F5 E5 C6 B5 A5 G5 F5 E5  D5:.5 A5 G5 B4 C5:1.5 -:.5",
    "C3:1 C4 E4 C4 F4 C4 E4 C4 D4 B3 C4 A3 F3 G3 C3:1.5 -:.5",
    80,
)
TURNED = Section(
    "C5:1 C5:.5 E5 G5:1 G5 A5 A5:.5 B5:.25 A5 G5:1.5 -:.5 "
    "F5:1 F5:.5 G5:.25 F5 E5:1 E5 D5 D5:.75 E5:.25 C5:1.5 -:.5",
    THEME.left,
    78,
)
MINOR = Section(
    "C5:1 C5 G5 G5 Ab5 Ab5 G5:1.5 -:.5  F5:1 F5 Eb5 Eb5 D5 D5 C5:1.5 -:.5",
    "C3:2 Eb3 F3 Eb3:1.5 -:.5  D3:2 C3 G2 C3:1.5 -:.5",
    64,
)

PIECE = (CALL, ECHO, THEME, MIDDLE, TURNED, ORNAMENTED, MIDDLE, ORNAMENTED, MINOR, THEME)
