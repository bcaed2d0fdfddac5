"""Keeps the likeliest places in a programme, and weighs them against being nowhere in it.

Evidence is counted from that of being nowhere, and is capped, so that the player can be lost as
quickly after an hour as after a minute. Whenever the place is in doubt, new tracks are taken up.
"""

from bisect import bisect_left
from collections import deque
from collections.abc import Iterator
from math import exp, inf

from motivic.align.texture import CHORD_SECONDS, Texture, Track, cap, extend
from motivic.follow.programme import OUTLINE, Programme, outlines

BEAM, BEAM_WIDTH = 24, 14.0
"""The tracks kept, and how far behind one that is sure they may be."""
SURE, FOUND, DOUBT = 24.0, 10.0, 2.0
"""The most evidence kept, the least that says where the player is, and a loss that is doubt."""
OPENING, JUMP, ELSEWHERE = 5.0, 1.0, 45.0
"""The evidence against starting a piece, moving within this one, and entering another midway."""
NEAREST = 4
"""Of the places that an outline has in a piece, so many are tried on each side of the player."""
PAUSE = 2.0
"""After so many seconds without a note, the player may go on anywhere."""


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
        self._chords: deque[int] = deque(maxlen=OUTLINE)
        self._chord_onset = -inf

    @property
    def confidence(self) -> float:
        evidence = self._tracks[0].evidence if self._tracks else -inf
        return 1 / (1 + exp((FOUND - evidence) / 4))

    @property
    def is_sure(self) -> bool:
        return bool(self._tracks) and self._tracks[0].evidence >= SURE - DOUBT

    def put(self, texture: Texture, place: int) -> Track:
        """Expect this place next. Its own chord will confirm it, and any other music will not."""
        self.found = self.last = track = Track.before(texture, place, -inf, FOUND)
        self._tracks = [track]
        return track

    def hear(self, stroke: int, onset: float) -> None:
        if onset - self._chord_onset >= PAUSE:
            self.resumed = onset
        if onset - self._chord_onset > CHORD_SECONDS:  # another player may add to the last chord
            self._chord_onset = onset
            self._chords.append(0)
        self._chords[-1] |= stroke
        tracks = self._tracks
        if onset == self.resumed or not self.is_sure:
            tracks += self._take_up(onset)
        self._keep(extend(tracks, stroke, onset, BEAM))

    def _keep(self, tracks: list[Track]) -> None:
        most = tracks[0].evidence
        least = most - BEAM_WIDTH if most >= SURE else -ELSEWHERE - DOUBT
        self._tracks = [track for track in tracks if track.evidence > least]
        cap(self._tracks, SURE)
        self.found = tracks[0] if most >= FOUND else None
        self.last = self.found or self.last

    def _take_up(self, onset: float) -> Iterator[Track]:
        """Tracks about to reach each piece's first chord, or the end of the outline just played."""
        played, last = outlines(self._chords), self.last
        for piece in self._programme.values():
            yield Track.before(piece, 0, onset, -OPENING)
            here, cost = (last.place, JUMP) if last and last.texture is piece else (0, ELSEWHERE)
            for outline in played:
                places = piece.places.get(outline, [])
                middle = bisect_left(places, here)
                for place in places[max(0, middle - NEAREST) : middle + NEAREST]:
                    yield Track.before(piece, place, onset, -cost)
