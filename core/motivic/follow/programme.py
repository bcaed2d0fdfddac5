"""The pieces that may be played, each from a rehearsal or a score, with its markers."""

from collections.abc import Sequence
from math import inf, isfinite
from typing import NamedTuple

from motivic.align.texture import Texture
from motivic.events import NoteName

MOST_PIECES = 100

# In each piece. Half an hour of dense piano has about 17,000 notes.
MOST_NOTES = 200_000
MOST_MARKERS = 20_000

OUTLINE_CHORDS = 3
"""The chords by whose top notes, or bottom notes, a place is looked up."""


class Mark(NamedTuple):
    at: float
    name: str


class Piece(Texture):
    """It never changes, so any number of analyzers can share it."""

    def __init__(
        self, name: str, notes: Sequence[NoteName], markers: Sequence[tuple[float, str]]
    ) -> None:
        """Takes all its notes, and its markers by time and text. Raises ValueError if unfit."""
        _check(notes, markers)
        super().__init__(OUTLINE_CHORDS, any_key=False)
        self.name = name
        self.marks = sorted(map(Mark._make, markers), key=lambda mark: mark.at)
        self.add_notes(notes)
        self.index(until=inf)


class Programme(dict[str, Piece]):
    def add(self, piece: Piece) -> None:
        if piece.name in self:
            raise ValueError(f"two pieces are called {piece.name!r}")
        if len(self) == MOST_PIECES:
            raise ValueError(f"a programme has at most {MOST_PIECES} pieces")
        self[piece.name] = piece


def _check(notes: Sequence[NoteName], markers: Sequence[tuple[float, str]]) -> None:
    for things, what, most in ((notes, "notes", MOST_NOTES), (markers, "markers", MOST_MARKERS)):
        if not things:
            raise ValueError(f"it has no {what}")
        if len(things) > most:
            raise ValueError(f"it has over {most:,} {what}")
        if not all(isfinite(time) for time, _ in things):
            raise ValueError(f"the times of its {what} must be finite")
    if not all(0 <= pitch < 128 for _, pitch in notes):
        raise ValueError("its pitches must be from 0 to 127")
