"""Keeps the likeliest places in a programme, and weighs them against being nowhere in it.

Evidence is counted from that of being nowhere, and is capped, so that the player can be lost as
quickly after an hour as after a minute. Whenever the place is in doubt, new tracks are taken up.

A piece that opens with triads is found on the second: -5 for an opening and 9 for each chord make
13. Entered midway, it is found on the ninth: three make an outline, and from the third on,
-45 and seven times 9 make 18.
"""

from bisect import bisect_left
from collections import deque
from collections.abc import Iterator
from math import exp, inf

from motivic.align.texture import CHORD_SECONDS, Texture, outlines
from motivic.align.tracks import Track, cap, extend
from motivic.follow.programme import OUTLINE_CHORDS, Programme

MOST_TRACKS = 24

# Evidence.
MOST_EVIDENCE = 24.0
FOUND_EVIDENCE = 10.0
"""The least that says where the player is."""
DOUBTFUL_LOSS = 2.0
"""A track that has lost more than this is in doubt."""
BEAM_WIDTH = 14.0
"""How far a track may be behind one that is sure."""

# The evidence against a new track.
OPENING_COST = 5.0
JUMP_WITHIN_PIECE_COST = 1.0
JUMP_INTO_PIECE_COST = 45.0

NEAREST_PLACES = 4
"""Of the places that an outline has in a piece, so many are tried on each side of the player."""
PAUSE_SECONDS = 2.0
"""After so long without a note, the player may go on anywhere."""


class Search:
    def __init__(self, programme: Programme) -> None:
        self.found: Track | None = None
        """Where the player is, if that is known."""
        self.last: Track | None = None
        """Where the player was last known to be."""
        self.resumed = -inf
        """When the latest pause ended."""
        self._programme = programme
        self._tracks: list[Track] = []
        self._chords: deque[int] = deque(maxlen=OUTLINE_CHORDS)
        self._chord_onset = -inf

    @property
    def confidence(self) -> float:
        evidence = self._tracks[0].evidence if self._tracks else -inf
        return 1 / (1 + exp((FOUND_EVIDENCE - evidence) / 4))

    @property
    def is_sure(self) -> bool:
        return bool(self._tracks) and self._tracks[0].evidence >= MOST_EVIDENCE - DOUBTFUL_LOSS

    def put(self, texture: Texture, place: int) -> Track:
        """Expect this place next. Its own chord will confirm it, and any other music will not."""
        self.found = self.last = track = Track.before(texture, place, -inf, FOUND_EVIDENCE)
        self._tracks = [track]
        return track

    def hear(self, stroke: int, onset: float) -> None:
        if onset - self._chord_onset >= PAUSE_SECONDS:
            self.resumed = onset
        if onset - self._chord_onset > CHORD_SECONDS:  # another player may add to the last chord
            self._chord_onset = onset
            self._chords.append(0)
        self._chords[-1] |= stroke
        tracks = self._tracks
        if onset == self.resumed or not self.is_sure:
            tracks += self._take_up(onset)
        self._keep(extend(tracks, stroke, onset, MOST_TRACKS))

    def _keep(self, tracks: list[Track]) -> None:
        most = tracks[0].evidence
        least = (
            most - BEAM_WIDTH if most >= MOST_EVIDENCE else -JUMP_INTO_PIECE_COST - DOUBTFUL_LOSS
        )
        self._tracks = [track for track in tracks if track.evidence > least]
        cap(self._tracks, MOST_EVIDENCE)
        self.found = tracks[0] if most >= FOUND_EVIDENCE else None
        self.last = self.found or self.last

    def _take_up(self, onset: float) -> Iterator[Track]:
        """Tracks about to reach each piece's first chord, or the end of the outline just played."""
        played, last = set(outlines(self._chords, any_key=False)), self.last
        for piece in self._programme.values():
            yield Track.before(piece, 0, onset, -OPENING_COST)
            here, cost = 0, JUMP_INTO_PIECE_COST
            if last and last.texture is piece:
                here, cost = last.place, JUMP_WITHIN_PIECE_COST
            for outline in played:
                places = piece.places.get(outline, [])
                middle = bisect_left(places, here)
                for place in places[max(0, middle - NEAREST_PLACES) : middle + NEAREST_PLACES]:
                    yield Track.before(piece, place, onset, -cost)
