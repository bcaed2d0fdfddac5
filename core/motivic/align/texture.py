"""Aligns whole chords with a texture: all the notes of a piece, where a model is one line of them.

A set of pitches is one integer, with a bit for each. Two players never divide a rolled chord or an
ornament in the same way, so pitches that have been passed may still come for a moment.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from operator import or_

from motivic.align.steps import EVIDENCE, mistiming

RIGHT, EXTRA, MISSING = 3.0, 1.4, 1.3
"""The evidence for each note that is in the texture, and against each that is added or left out."""
CHORD_SECONDS, LINGER = 0.035, 0.15
"""Notes this near form a chord, and those of a chord this near may come after it."""
AHEAD = 6
"""A stroke is looked for in so many chords."""
SPREAD, JITTER, PACE_MEMORY = 0.25, 0.13, 0.8
"""As in `steps.py`, but between two players, who differ more than two hearings do."""
EARLIEST = 0.75
"""A lone note that comes before this share of its due wait is taken for a slip."""
MOST_MISTIMING, MOST_STRETCH = 5.0, 2.5
"""However long a pause is, it costs this much, and counts as this many times its due wait."""


class Texture:
    """Its chords are known by their places, from 0."""

    def __init__(self, notes: Iterable[tuple[float, int]] = ()) -> None:
        self.onsets: list[float] = []
        self.chords: list[int] = []
        self.lingering: list[int] = []
        """For each chord, its pitches and those of the chords just before it."""
        for onset, pitch in sorted(notes):
            self.add(onset, 1 << pitch)

    def add(self, onset: float, pitches: int) -> None:
        onsets, chords = self.onsets, self.chords
        if not onsets or onset - onsets[-1] > CHORD_SECONDS:
            self.lingering.append(reduce(or_, chords[bisect_right(onsets, onset - LINGER) :], 0))
            onsets.append(onset)
            chords.append(0)
        chords[-1] |= pitches
        self.lingering[-1] |= pitches


@dataclass(slots=True, eq=False)
class Track:
    """The best way found of reaching one chord of a texture."""

    texture: Texture
    shift: int
    """Semitones from the texture to what is played."""
    since: int
    began: float
    """The place before the first chord that it could take, and when it was taken up."""
    place: int
    reached: float
    """When."""
    evidence: float
    waiting: int = 0
    """The pitches of its latest chords that have not been played."""
    played: float = 0.0
    written: float = 0.0
    """The recent steps' seconds, as played and in the texture."""

    @classmethod
    def before(
        cls, texture: Texture, place: int, t: float, evidence: float, shift: int = 0
    ) -> Track:
        """One that is about to reach this place."""
        return cls(texture, shift, place - 1, t, place - 1, t, evidence)

    @property
    def pace(self) -> float:
        """Above 1 when slower than the texture."""
        return (self.played + JITTER) / (self.written + JITTER)

    def in_its_key(self, pitches: int) -> int:
        return pitches >> self.shift if self.shift >= 0 else pitches << -self.shift

    def goes_on(self, other: Track) -> bool:
        """Whether the two were taken up as one."""
        return (
            self.began == other.began
            and self.since == other.since
            and self.texture is other.texture
        )

    def goes_on_with(self, pitch: int, onset: float) -> bool:
        """Whether one note is plainly of the next chord: in it, about on time, and in no other."""
        texture, following = self.texture, self.place + 1
        note, wait = self.in_its_key(1 << pitch), onset - self.reached
        if following == len(texture.chords) or not note & texture.chords[following]:
            return False
        due = (texture.onsets[following] - texture.onsets[self.place]) * self.pace
        return wait > EARLIEST * due and not (wait < LINGER and note & self.waiting)

    def hear(self, stroke: int, onset: float) -> Iterator[Track]:
        """Each way of taking the stroke: as more of this chord, or as one of the next.

        Every note counts as added, and every pitch passed as missing, until the two are paired.
        """
        stroke = self.in_its_key(stroke)
        texture, place, waiting = self.texture, self.place, self.waiting
        origin = texture, self.shift, self.since, self.began
        onsets, chords = texture.onsets, texture.chords
        wait, paired = onset - self.reached, RIGHT + EXTRA + MISSING
        evidence = self.evidence - EXTRA * stroke.bit_count()
        stay = evidence + paired * (stroke & waiting).bit_count() * (wait < LINGER)
        yield Track(
            *origin, place, self.reached, stay, waiting & ~stroke, self.played, self.written
        )
        for later in range(place + 1, min(place + 1 + AHEAD, len(chords))):
            chord = chords[later]
            evidence -= MISSING * chord.bit_count()
            waiting = chord | waiting & texture.lingering[later]
            if stroke & chord:
                total = evidence + paired * (stroke & waiting).bit_count()
                played = written = 0.0
                if place > self.since:
                    written = onsets[later] - onsets[place]
                    due = written * self.pace + JITTER
                    total -= min(MOST_MISTIMING, mistiming((wait + JITTER) / due, SPREAD))
                    played = min(wait, MOST_STRETCH * due) + self.played * PACE_MEMORY
                    written += self.written * PACE_MEMORY
                yield Track(*origin, later, onset, total, waiting & ~stroke, played, written)


def extend(tracks: Iterable[Track], stroke: int, onset: float, most: int) -> list[Track]:
    """The likeliest ways of going on with this stroke, the best first."""
    best: dict[tuple[Texture, int, int], Track] = {}
    for old in tracks:
        for track in old.hear(stroke, onset):
            key = track.texture, track.shift, track.place
            if key not in best or track.evidence > best[key].evidence:
                best[key] = track
    return sorted(best.values(), key=EVIDENCE, reverse=True)[:most]


def cap(tracks: list[Track], most: float) -> None:
    """Lower the evidence of all alike, so that the first and best has no more than this."""
    if tracks and (surplus := tracks[0].evidence - most) > 0:
        for track in tracks:
            track.evidence -= surplus


def edge(chord: int, top: bool) -> int:
    """One more than its highest pitch, or than its lowest."""
    return (chord if top else chord & -chord).bit_length()


def pitch_set(pitches: Iterable[int]) -> int:
    return sum({1 << pitch for pitch in pitches})


def pitches_of(chord: int) -> Iterator[int]:
    """The lowest first."""
    while chord:
        yield (chord & -chord).bit_length() - 1
        chord &= chord - 1
