"""A small rondo, A B B A C C A, written for the demo. Each section has four bars of 4/4.

A word is a note, a chord (`C3+G3`) or a rest (`-`), and `|` is a bar line. A length in crotchets
may follow a colon, and holds until the next one.
"""

from typing import NamedTuple


class Section(NamedTuple):
    right: str
    left: str
    velocity: int


REFRAIN = Section(
    "C5:1 E5:.5 D5 C5:1 G4 | F5 A5:.5 G5 F5:1 C5 | G5:1.5 F5:.5 D5:1 B4 | C5:3 -:1",
    "C3+G3+E4:2 C3:1 G3+E4 | F2+A3+C4:2 F2:1 A3+C4 | G2+B3+D4:2 G2:1 B3+D4 | C3+G3+E4:3 -:1",
    84,
)
SOFT_EPISODE = Section(
    "E6:1 C6 A5 C6 | F6:1.5 E6:.5 D6:1 A5 | C6:.5 D6 C6:1 A5 F6 | D6:3 -:1",
    "A3+C4+E4:2 A3:1 C4+E4 | D3+A3+F4:2 D3:1 A3+F4 | F3+A3+C4:2 F3:1 A3+C4 | G3+B3+D4:3 -:1",
    56,
)
MINOR_EPISODE = Section(
    "G4:1 G4 C5:1.5 Bb4:.5 | Ab4:1 C5 Eb5 C5 | F4 Ab4 C5 F5 | D5:3 -:1",
    "C2+Eb3+G3:2 C2:1 Eb3+G3 | Ab2+Eb3+C4:2 Ab2:1 Eb3+C4 | F2+C3+Ab3:2 F2:1 C3+Ab3 | "
    "G2+D3+B3:3 -:1",
    104,
)
ORNAMENTED_REFRAIN = REFRAIN._replace(
    right="C5:1 E5:.5 D5 C5:1 G4 | F5 A5:.5 G5 F5:1 C5 | G5:1.5 F5:.5 D5 C5 B4:1 | C5:3 -:1"
)

PIECE = (
    REFRAIN,
    SOFT_EPISODE,
    SOFT_EPISODE,
    REFRAIN,
    MINOR_EPISODE,
    MINOR_EPISODE,
    ORNAMENTED_REFRAIN,
)
