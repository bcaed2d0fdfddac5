"""Wilder's candidates (5.4) as they are first played: the tune from each boundary or long note.

Each incipit is then sought whole, among all the notes. That finds a theme whose return is too
decorated, or too brief, to catch the ear of `returns.py`.
"""

from collections.abc import Callable
from dataclasses import dataclass

from motivic.align import Alignment, Heard, Openings, take_run
from motivic.align.openings import Coverage
from motivic.motives.candidate import CLEAR_BOUNDARY, MOSTLY, PEER_SIZE_RATIO, Candidate
from motivic.motives.motive import LIKELY, LONGEST_THEME, WORTH_FOLLOWING, is_alike
from motivic.motives.player import Player, Voice

# An incipit ends at the strongest boundary between these sizes.
FEWEST_NOTES = 13
MOST_NOTES = 17
LONG_NOTE_FACTOR = 1.5
"""One also starts after a wait of this many times its own average."""
MOST_KEPT = 128
MOST_FOLLOWED = 12
# How readily one is found: see `Coverage`.
INDEXED_STARTS = 2
INDEXED_INFORMATION = 7.0


@dataclass(slots=True, eq=False)
class Incipit:
    tune: Voice
    start: int
    stop: int


class Incipits:
    """Those of one player's tune."""

    def __init__(
        self, player: Player, propose: Callable[[Candidate, float], None], *, variants: bool
    ) -> None:
        self._player, self._propose, self._variants = player, propose, variants
        self._kept: dict[bytes, Incipit] = {}
        """By their pitches, the oldest first."""
        self._openings: Openings[Incipit] = Openings()
        self._followed: dict[Alignment, Incipit] = {}

    def hear(self, stroke: list[Heard], t: float) -> None:
        moved = []
        for alignment, incipit in list(self._followed.items()):
            if alignment.hear(stroke):
                moved.append(alignment)
                if alignment.latest.place + 1 == incipit.stop:
                    self._offer(incipit, alignment, t)
            if alignment.deadline < t:
                del self._followed[alignment]
        for heard in [heard for heard in stroke if heard.in_tune]:
            for incipit, place, run in self._openings.ending_on(heard):
                if not any(self._followed.get(alignment) is incipit for alignment in moved):
                    moved += self._start_following(incipit, place, run)
            if len(self._player.tune) > MOST_NOTES + 1:
                self._keep_incipit(self._player.tune)

    def _keep_incipit(self, tune: Voice) -> None:
        """Keep the incipit that is now long enough to be ended, unless it is a known theme."""
        start, onsets = len(tune) - MOST_NOTES - 1, tune.onsets
        stop = max(range(start + FEWEST_NOTES, len(tune)), key=tune.boundary)
        begins, ends = onsets[start], onsets[stop - 1]
        after_long = begins - onsets[start - 1] > LONG_NOTE_FACTOR * (ends - begins) / (
            stop - start
        )
        pitches = bytes(tune.pitches[start:stop])
        if pitches in self._kept or not (after_long or tune.boundary(start) >= CLEAR_BOUNDARY):
            return
        if not any(
            PEER_SIZE_RATIO * FEWEST_NOTES <= len(find.motive) <= LONGEST_THEME
            and find.overlap(begins, ends) > MOSTLY * (ends - begins)
            for find in self._player.finds(begins, ends)
        ):
            self._kept[pitches] = incipit = Incipit(tune, start, stop)
            self._openings.add(
                incipit, tune, Coverage(range(start, start + INDEXED_STARTS), INDEXED_INFORMATION)
            )
            if len(self._kept) > MOST_KEPT:
                self._openings.remove(self._kept.pop(next(iter(self._kept))))

    def _start_following(
        self, incipit: Incipit, place: int, run: tuple[Heard, ...]
    ) -> list[Alignment]:
        tune = incipit.tune
        if len(self._followed) < MOST_FOLLOWED and tune.keeps_pace(place, run):
            cell = take_run(tune, place, run, variants=self._variants)
            if cell.evidence >= WORTH_FOLLOWING:
                alignment = Alignment(tune, cell, incipit.stop, variants=self._variants, whole=True)
                self._followed[alignment] = incipit
                return [alignment]
        return []

    def _offer(self, incipit: Incipit, alignment: Alignment, t: float) -> None:
        alignment.look_back(self._player.history, incipit.start)
        match, size = alignment.match(alignment.latest), incipit.stop - incipit.start
        errors = sum(match.errors) + match.places[0] - incipit.start
        earlier = [incipit.tune.heard[place] for place in match.places]
        alike = is_alike(1 - errors / size, match.evidence - LIKELY)
        if alike and set(earlier).isdisjoint(match.notes):
            self._propose(Candidate([earlier, match.notes], complete=False), t)
