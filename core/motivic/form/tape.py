"""Music that may return: a texture, divided into statements of sections."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

from motivic.align.texture import Texture, pitches_of
from motivic.entries import Entry
from motivic.events import Occurrence

OUTLINE_CHORDS = 4
"""The chords by whose top or bottom line a place is looked up, in any key."""
MOST_SAVED_CHORDS = 256
"""Of each statement."""
LAST_CHORD_SECONDS = 1.0
"""How long a tape's last chord is taken to last."""

START = attrgetter("start")


@dataclass(eq=False)
class Section(Entry):
    forgotten: bool = False
    """Its music stays on the tapes, and is a new section if it returns."""
    former_id: int = 0
    """If it has so returned, the id that an undo gives back to it."""


class Music(NamedTuple):
    notes: Occurrence
    """Timed from its start."""
    seconds: float


@dataclass(slots=True, eq=False)
class Statement:
    """One playing of a section. It lasts until the next."""

    section: Section
    start: float
    music: Music | None = None
    """As it was last worked out."""


class Tape(Texture):
    def __init__(self) -> None:
        super().__init__(OUTLINE_CHORDS, any_key=True)
        self.statements: list[Statement] = []
        self.end = 0.0
        """When its last statement ends, if that is known."""

    def statement_at(self, time: float) -> int:
        """Its number."""
        return max(0, bisect_right(self.statements, time, key=START) - 1)

    def end_of(self, number: int) -> float:
        if number + 1 < len(self.statements):
            return self.statements[number + 1].start
        return self.end or (self.onsets[-1] + LAST_CHORD_SECONDS if self.onsets else 0.0)

    def music_of(self, number: int) -> Music:
        statement = self.statements[number]
        start, onsets = statement.start, self.onsets
        seconds = round(max(0.0, self.end_of(number) - start), 3)
        if statement.music is None or statement.music.seconds != seconds:
            places = range(bisect_left(onsets, start), bisect_left(onsets, self.end_of(number)))
            notes = [
                (round(onsets[place] - start, 3), pitch)
                for place in places[:MOST_SAVED_CHORDS]
                for pitch in pitches_of(self.chords[place])
            ]
            statement.music = Music(tuple(notes), seconds)
        return statement.music
