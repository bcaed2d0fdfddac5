"""Music that may return: a texture, the sections that it is divided into, and an index."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter

from motivic.align.texture import Texture, edge, pitches_of
from motivic.entries import Entry
from motivic.events import Occurrence

OUTLINE = 4
"""The chords by whose top or bottom line a place is looked up, in any key."""

MOST_CHORDS = 256
"""Of a statement that is saved."""
LAST_WAIT = 1.0
"""The seconds that a tape's last chord is taken to last."""

type Outline = tuple[int, ...]

START = attrgetter("start")


@dataclass(eq=False)
class Section(Entry):
    forgotten: bool = False
    """Its music stays on the tapes, and is a new section if it returns."""


@dataclass(slots=True, eq=False)
class Statement:
    """It lasts until the next."""

    section: Section
    start: float
    music: tuple[Occurrence, float] | None = None
    """Its notes and its seconds, as they were last worked out."""


class Tape(Texture):
    def __init__(self) -> None:
        super().__init__()
        self.statements: list[Statement] = []
        self.places: dict[Outline, list[int]] = {}
        """Where each outline ends, in order."""
        self.end = 0.0
        """When its last statement ends, if that is known."""
        self._indexed = OUTLINE - 1

    def index(self, until: float) -> None:
        """Let the chords before this time be looked up."""
        while self._indexed < len(self.onsets) and self.onsets[self._indexed] < until:
            self._indexed += 1
            for outline, _ in outlines(self.chords[self._indexed - OUTLINE : self._indexed]):
                self.places.setdefault(outline, []).append(self._indexed - 1)

    def statement_at(self, time: float) -> int:
        """Its number."""
        return max(0, bisect_right(self.statements, time, key=START) - 1)

    def end_of(self, number: int) -> float:
        if number + 1 < len(self.statements):
            return self.statements[number + 1].start
        return self.end or (self.onsets[-1] + LAST_WAIT if self.onsets else 0.0)

    def music_of(self, number: int) -> tuple[Occurrence, float]:
        """A statement's notes, timed from its start, and its seconds."""
        statement = self.statements[number]
        start, onsets = statement.start, self.onsets
        seconds = round(max(0.0, self.end_of(number) - start), 3)
        if statement.music is None or statement.music[1] != seconds:
            places = range(bisect_left(onsets, start), bisect_left(onsets, self.end_of(number)))
            notes = [
                (round(onsets[place] - start, 3), pitch)
                for place in places[:MOST_CHORDS]
                for pitch in pitches_of(self.chords[place])
            ]
            statement.music = tuple(notes), seconds
        return statement.music


def outlines(chords: Sequence[int]) -> list[tuple[Outline, bool]]:
    """The steps of the top line and of the bottom line, each with whether it is the top."""
    found = []
    for top in (True, False):
        steps = [b - a for a, b in pairwise([edge(chord, top) for chord in chords])]
        found.append(((top, *steps), top))
    return found
