"""Finds the earlier music that is being played again, if any is.

Evidence is counted from that of the music being new, and is capped, so that the end of a long
return is heard as quickly as that of a short one.
"""

from collections.abc import Iterator, Sequence

from motivic.align.steps import EVIDENCE
from motivic.align.texture import Track, cap, edge, extend
from motivic.form.tape import OUTLINE, Tape, outlines

BEAM, BEAM_WIDTH = 12, 14.0
"""The tracks kept, and how far behind the best they may be."""
SURE, FOUND, DOUBT = 30.0, 12.0, 4.0
"""The most evidence kept, the least that makes a return, and a loss that is doubt."""
OTHER_TUNE, MOVED = 2.0, 3.0
"""What a melody note costs that the earlier music lacks, since sections often share their chords,
and what another key costs."""
BETTER = 5.0
"""The evidence by which another track must beat the one that is being followed."""
EARLIEST, LATEST = 1, 3
"""Which of an outline's places on a tape are tried."""
LAG = 3.0
"""A return is at least this many seconds after what it repeats."""


class Search:
    def __init__(self) -> None:
        self.found: Track | None = None
        self.agreed = 0.0
        """When it was last beyond doubt."""
        self._tracks: list[Track] = []
        self._peak = 0.0

    def hear(self, stroke: int, tune: int, onset: float, tapes: Sequence[Tape]) -> None:
        """The stroke is on the last of the tapes already. `tune` is its melody note, if any."""
        live, tracks = tapes[-1], self._tracks
        live.index(onset - LAG)
        if len(live.chords) >= OUTLINE and (not tracks or tracks[0].evidence < SURE - DOUBT):
            tracks += _take_up(live.chords[-OUTLINE:], onset, tapes)
        tracks = [
            track
            for track in extend(tracks, stroke, onset, BEAM)
            if track.texture is not live or live.onsets[track.place] < onset - LAG / 2
        ]
        for track in tracks:
            if tune and not track.in_its_key(tune) & track.texture.lingering[track.place]:
                track.evidence -= OTHER_TUNE
        tracks.sort(key=EVIDENCE, reverse=True)
        cap(tracks, SURE)
        least = max(tracks[0].evidence - BEAM_WIDTH, -MOVED - DOUBT) if tracks else 0.0
        self._tracks = [track for track in tracks if track.evidence > least]
        self._choose(onset)

    def _choose(self, onset: float) -> None:
        """Stay with the same return for as long as it will do."""
        tracks, old = self._tracks, self.found
        best = tracks[0] if tracks and tracks[0].evidence >= FOUND else None
        same = next((track for track in tracks if old and track.goes_on(old)), None)
        if same and same.evidence > (best.evidence - BETTER if best else 0):
            self.found = same
        else:
            self.found, self._peak = best, 0.0
        if self.found and self.found.evidence >= self._peak - DOUBT:
            self._peak, self.agreed = max(self._peak, self.found.evidence), onset


def _take_up(chords: list[int], onset: float, tapes: Sequence[Tape]) -> Iterator[Track]:
    for outline, top in outlines(chords):
        for tape in tapes:
            places = tape.places.get(outline, [])
            for place in dict.fromkeys(places[:EARLIEST] + places[-LATEST:]):
                shift = edge(chords[-1], top) - edge(tape.chords[place], top)
                yield Track.before(tape, place, onset, -MOVED * bool(shift), shift)
