"""Finds the earlier music that is being played again, if any is.

Evidence is counted from that of the music being new, and is capped, so that the end of a long
return is heard as quickly as that of a short one.

Say that a tune of single notes is played again, in time. Its fourth note completes an outline that
is on the tape, and starts a track. Each note earns 3, so the return is found by the eighth. Another
key costs as much as a note earns.
"""

from collections.abc import Sequence

from motivic.align.steps import EVIDENCE
from motivic.align.texture import bottom_of, outlines, top_of
from motivic.align.tracks import Track, cap, extend
from motivic.form.tape import OUTLINE_CHORDS, Tape

MOST_TRACKS = 12

# Evidence.
MOST_EVIDENCE = 30.0
FOUND_EVIDENCE = 12.0
"""The least that makes a return."""
DOUBTFUL_LOSS = 4.0
"""A track that has lost more than this is in doubt."""
BEAM_WIDTH = 14.0
"""How far a track may be behind the best."""
SWITCH_MARGIN = 5.0
"""By how much another track must beat the one that is being followed."""
OTHER_TUNE_COST = 2.0
"""For a melody note that the earlier music lacks, since sections often share their chords."""
OTHER_KEY_COST = 3.0
LEAST_EVIDENCE = -OTHER_KEY_COST - DOUBTFUL_LOSS

# Which of an outline's places on a tape are tried.
EARLIEST_PLACES = 1
LATEST_PLACES = 3

LEAST_LAG_SECONDS = 3.0
"""From what is repeated to its return."""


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
        live.index(onset - LEAST_LAG_SECONDS)
        is_sure = tracks and tracks[0].evidence >= MOST_EVIDENCE - DOUBTFUL_LOSS
        if not is_sure and len(live.chords) >= OUTLINE_CHORDS:
            tracks += _take_up(live.chords[-OUTLINE_CHORDS:], onset, tapes)
        tracks = [
            track
            for track in extend(tracks, stroke, onset, MOST_TRACKS)
            if track.texture is not live or live.onsets[track.place] < onset - LEAST_LAG_SECONDS / 2
        ]
        if tune:
            for track in tracks:
                if not track.in_its_key(tune) & track.texture.lingering[track.place]:
                    track.evidence -= OTHER_TUNE_COST
            tracks.sort(key=EVIDENCE, reverse=True)
        cap(tracks, MOST_EVIDENCE)
        least = max(tracks[0].evidence - BEAM_WIDTH, LEAST_EVIDENCE) if tracks else 0.0
        self._tracks = [track for track in tracks if track.evidence > least]
        self._choose(onset)

    def _choose(self, onset: float) -> None:
        """Stay with the same return for as long as it will do."""
        tracks, old = self._tracks, self.found
        best = tracks[0] if tracks and tracks[0].evidence >= FOUND_EVIDENCE else None
        same = next(filter(old.goes_on, tracks), None) if old else None
        if same and same.evidence > (best.evidence - SWITCH_MARGIN if best else 0):
            self.found = same
        else:
            self.found, self._peak = best, 0.0
        if self.found and self.found.evidence >= self._peak - DOUBTFUL_LOSS:
            self._peak, self.agreed = max(self._peak, self.found.evidence), onset


def _take_up(chords: list[int], onset: float, tapes: Sequence[Tape]) -> list[Track]:
    """Tracks about to reach the end of an earlier outline like that of these chords."""
    tracks = []
    for outline, edge in zip(outlines(chords, any_key=True), (top_of, bottom_of), strict=True):
        for tape in tapes:
            if places := tape.places.get(outline):
                latest = max(EARLIEST_PLACES, len(places) - LATEST_PLACES)
                for place in places[:EARLIEST_PLACES] + places[latest:]:
                    shift = edge(chords[-1]) - edge(tape.chords[place])
                    evidence = -OTHER_KEY_COST if shift else 0.0
                    tracks.append(Track.before(tape, place, onset, evidence, shift))
    return tracks
