"""Aligns what is played with a texture, a stroke at a time, by a beam search.

A track is one way through the texture. Each stroke is taken as more of its present chord, or as
one of the next few. Every note counts as added, and every pitch passed as missing, until the two
are paired.

Say a track is about to reach C+E+G, and C+E+A is played. Two right notes earn 6, the added A costs
1.4 and the missing G 1.3, so its evidence grows by 3.3. If the G comes a moment later, it grows by
4.3 more: 3 for a right note, and the 1.3 back.
"""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from motivic.align.steps import EVIDENCE, mistiming
from motivic.align.texture import LINGER_SECONDS, Texture

# Evidence, for each note.
RIGHT_NOTE_GAIN = 3.0
ADDED_NOTE_COST = 1.4
MISSING_NOTE_COST = 1.3
PAIRING_GAIN = RIGHT_NOTE_GAIN + ADDED_NOTE_COST + MISSING_NOTE_COST

CHORDS_AHEAD = 6
"""A stroke is looked for in so many chords."""

# Timing: as in `steps.py`, but between two players, who differ more than two hearings do.
LOG_WAIT_SPREAD = 0.25
JITTER_SECONDS = 0.13
PACE_KEPT_PER_CHORD = 0.8

# However long a pause is, it costs this much, and counts as this many times its due wait.
MOST_MISTIMING_COST = 5.0
MOST_WAIT_RATIO = 2.5

LEAST_WAIT_RATIO = 0.75
"""A lone note that comes before this share of its due wait is taken for a slip."""


class Track(Struct, eq=False, gc=False):
    """The best way found of reaching one chord of a texture."""

    texture: Texture
    shift: int
    """Semitones from the texture to what is played."""
    since: int
    """The place before the first chord that it could take."""
    began: float
    """When it was taken up."""
    place: int
    reached: float
    """When it reached that place."""
    evidence: float
    waiting: int = 0
    """The pitches of its latest chords that have not been played."""
    played_seconds: float = 0.0
    """The recent waits between chords, as they were played."""
    written_seconds: float = 0.0
    """The same waits in the texture."""

    @classmethod
    def before(
        cls, texture: Texture, place: int, t: float, evidence: float, shift: int = 0
    ) -> Track:
        """One that is about to reach this place."""
        return cls(texture, shift, place - 1, t, place - 1, t, evidence)

    @property
    def pace(self) -> float:
        """Above 1 when slower than the texture."""
        return (self.played_seconds + JITTER_SECONDS) / (self.written_seconds + JITTER_SECONDS)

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
        return wait > LEAST_WAIT_RATIO * due and not (wait < LINGER_SECONDS and note & self.waiting)

    def hear(self, pitches: int, onset: float, best: BestTracks) -> None:
        """Enter in `best` each way of taking a stroke that beats the track which is there."""
        texture, shift, place, waiting = self.texture, self.shift, self.place, self.waiting
        stroke, wait = self.in_its_key(pitches), onset - self.reached
        evidence = total = self.evidence - ADDED_NOTE_COST * stroke.bit_count()
        if wait < LINGER_SECONDS:
            total += PAIRING_GAIN * (stroke & waiting).bit_count()
        rival = best.get(key := (texture, shift, place))
        if not rival or total > rival.evidence:
            best[key] = replace(self, evidence=total, waiting=waiting & ~stroke)
        for chord in texture.chords[place + 1 : place + 1 + CHORDS_AHEAD]:
            place += 1
            evidence -= MISSING_NOTE_COST * chord.bit_count()
            waiting = chord | waiting & texture.lingering[place]
            if stroke & chord:
                total = evidence + PAIRING_GAIN * (stroke & waiting).bit_count()
                rival = best.get(key := (texture, shift, place))
                if not rival or total > rival.evidence:  # timing can only lower it
                    moved = self._moved(place, onset, total, waiting & ~stroke)
                    if not rival or moved.evidence > rival.evidence:
                        best[key] = moved

    def _moved(self, place: int, onset: float, evidence: float, waiting: int) -> Track:
        """At a later chord, less the cost of its timing. The first may come at any time."""
        texture, since, played, written = self.texture, self.since, 0.0, 0.0
        if self.place > since:
            wait, written = onset - self.reached, texture.onsets[place] - texture.onsets[self.place]
            due = written * self.pace + JITTER_SECONDS
            cost = mistiming((wait + JITTER_SECONDS) / due, LOG_WAIT_SPREAD)
            evidence -= min(MOST_MISTIMING_COST, cost)
            played = min(wait, MOST_WAIT_RATIO * due) + self.played_seconds * PACE_KEPT_PER_CHORD
            written += self.written_seconds * PACE_KEPT_PER_CHORD
        return Track(
            texture, self.shift, since, self.began, place, onset, evidence, waiting, played, written
        )


type BestTracks = dict[tuple[Texture, int, int], Track]
"""By texture, shift and place."""


def extend(tracks: Iterable[Track], stroke: int, onset: float, most: int) -> list[Track]:
    """The likeliest ways of going on with a stroke, the best first."""
    best: BestTracks = {}
    for track in tracks:
        track.hear(stroke, onset, best)
    return sorted(best.values(), key=EVIDENCE, reverse=True)[:most]


def cap(tracks: list[Track], most: float) -> None:
    """Lower the evidence of all alike, so that the first and best has no more than this."""
    if tracks and (surplus := tracks[0].evidence - most) > 0:
        for track in tracks:
            track.evidence -= surplus
