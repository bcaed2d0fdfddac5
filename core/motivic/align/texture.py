"""A texture is all the notes of some music, as chords, where a model is one line of them.

A set of pitches is one integer, with a bit for each. A place is looked up by an outline: the top
or the bottom notes of the few chords that end there. C4+E4, D4+G4, B3+F4 have the outlines E4 G4 F4
and C4 D4 B3 or, to be found in any key, +3 -2 at the top and +2 -3 at the bottom.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

CHORD_SECONDS = 0.035
"""Notes this near form a chord."""
LINGER_SECONDS = 0.15
"""Two players never divide a rolled chord or an ornament in the same way, so a chord's notes may
still come after those of a chord this near."""

type Outline = tuple[int, ...]


class Texture:
    """Its chords are known by their places, from 0."""

    def __init__(self, outline_chords: int, *, any_key: bool) -> None:
        self.onsets: list[float] = []
        self.chords: list[int] = []
        self.lingering: list[int] = []
        """For each chord, its pitches and those of the chords just before it."""
        self.places: dict[Outline, list[int]] = {}
        """Where each outline ends, in order."""
        self._outline_chords, self._any_key = outline_chords, any_key
        self._next_to_index = outline_chords - 1

    def add(self, onset: float, pitches: int) -> None:
        onsets, chords = self.onsets, self.chords
        if onsets and onset - onsets[-1] <= CHORD_SECONDS:
            chords[-1] |= pitches
            self.lingering[-1] |= pitches
            return
        lingering = pitches
        for chord in chords[bisect_right(onsets, onset - LINGER_SECONDS) :]:
            lingering |= chord
        onsets.append(onset)
        chords.append(pitches)
        self.lingering.append(lingering)

    def add_notes(self, notes: Iterable[tuple[float, int]], start: float = 0.0) -> None:
        for onset, pitch in sorted(notes):
            self.add(start + onset, 1 << pitch)

    def index(self, until: float) -> None:
        """Let the chords before this time be looked up."""
        while (place := self._next_to_index) < len(self.onsets) and self.onsets[place] < until:
            chords = self.chords[place + 1 - self._outline_chords : place + 1]
            for outline in set(outlines(chords, any_key=self._any_key)):
                self.places.setdefault(outline, []).append(place)
            self._next_to_index += 1


def outlines(chords: Sequence[int], *, any_key: bool) -> tuple[Outline, Outline]:
    """That of the top notes, and that of the bottom notes."""
    tops, bottoms = list(map(top_of, chords)), list(map(bottom_of, chords))
    if any_key:  # the first number keeps the top's intervals from matching the bottom's
        return (1, *_intervals(tops)), (0, *_intervals(bottoms))
    return tuple(tops), tuple(bottoms)


def _intervals(pitches: list[int]) -> list[int]:
    return [b - a for a, b in pairwise(pitches)]


top_of = int.bit_length
"""One more than a chord's highest pitch."""


def bottom_of(chord: int) -> int:
    """One more than its lowest pitch."""
    return (chord & -chord).bit_length()


def pitch_set(pitches: Iterable[int]) -> int:
    chord = 0
    for pitch in pitches:
        chord |= 1 << pitch
    return chord


def pitches_of(chord: int) -> Iterator[int]:
    """The lowest first."""
    while chord:
        yield bottom_of(chord) - 1
        chord &= chord - 1
