"""Wilder's candidates (5.4): stretches of a tune, from a boundary on, that are played again.

The paper compares every segment with every other. Here an outline says which earlier stretch is
worth comparing with what is being played, in any voice. As in the paper, a match is grown one note
at a time, each boundary starts one candidate, and the largest grouping wins.

So a return of a whole exposition offers each of its themes as that ends, and then itself.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from math import inf

from motivic.align import Alignment, Heard, Match, take_run
from motivic.align.match import TOGETHER
from motivic.align.model import OUTLINE_NOTES, outline
from motivic.events import LATEST_CUE
from motivic.motives.candidate import CLEAR_BOUNDARY, Candidate, trim
from motivic.motives.motive import LIKELY, LONGEST_THEME, MOST_NOTES, WORTH_FOLLOWING
from motivic.motives.player import Player, Voice

MOST_TRIED = 3
"""Of the earlier places that have an outline."""
MOST_FOLLOWED = 6
MOST_TRIMMED = 8
"""Notes, at either end."""
# A theme is cut from a long return at the strongest boundary between these sizes.
SHORT_THEME = 14
LONG_THEME = 28
NOTES_BETWEEN_THEMES = 4
"""The fewest from the start of one to that of the next."""
KNOWN_EDGE_BONUS = 0.5
"""What the edge of a known theme adds to a boundary's strength."""


@dataclass(slots=True, eq=False)
class Return:
    """An earlier stretch of a tune that is being played again. Places are in that tune."""

    source: Player
    tune: Voice
    alignment: Alignment
    first: int = 0
    """Where the two begin to agree."""
    start: int = 0
    """The boundary near there."""
    themes: list[range] = field(default_factory=list)
    """Those that it is in; none until it is likely."""
    passed: int = 0
    """The next place to be looked at for themes that begin or end."""
    offer_at: float = inf
    """When to offer it as it stands, though it may yet go on."""


class Returns:
    """Those that one player is playing, of any player's tune."""

    def __init__(
        self,
        player: Player,
        players: dict[int, Player],
        propose: Callable[[Candidate, float], None],
        *,
        variants: bool,
    ) -> None:
        self.deadline = inf
        self._player, self._players, self._propose = player, players, propose
        self._variants = variants
        self._returns: list[Return] = []
        self._round_ended = -inf
        """When a return last caught up with its own beginning."""

    def hear(self, stroke: list[Heard], t: float) -> None:
        explained = False
        for each in self._returns:
            if not (each.themes and each.source is self._player):
                each.alignment.stop = len(each.tune)
            if each.alignment.hear(stroke):
                self._offer_ended_themes(each, t)
                explained |= bool(each.themes) and each.alignment.latest is each.alignment.best
            if each.themes:
                each.offer_at = self._when_to_offer(each, stroke, t)
        if not explained:
            for heard in stroke:
                if heard.in_tune or heard.note.line is not None:
                    self._seek(heard, t)
        self.fire(t)

    def fire(self, t: float) -> None:
        self.deadline = inf
        for each in list(self._returns):
            alignment = each.alignment
            ends = alignment.deadline + TOGETHER
            if each.themes:
                ends = min(ends, alignment.latest_cue_time(LATEST_CUE))
                if alignment.best.place + 1 >= min(alignment.stop, each.first + MOST_NOTES):
                    self._round_ended, ends = alignment.best.heard.onset, t
                if ends <= t or each.offer_at <= t:
                    each.offer_at = inf
                    self._offer_whole(each, t, ended=ends <= t)
            if ends <= t:
                self._returns.remove(each)
            else:
                self.deadline = min(self.deadline, ends, each.offer_at)

    def _when_to_offer(self, each: Return, stroke: list[Heard], t: float) -> float:
        """To wait for certainty would make the cue late: at a pause, or after a short return."""
        alignment, tune = each.alignment, self._player.tune.heard
        best = alignment.best
        while best.previous and not best.is_accurate:
            best = best.previous
        if best.heard in stroke:
            pauses = alignment.latest_cue_time(LATEST_CUE) == inf
            return t if pauses and each.tune.boundary(best.place + 1) >= CLEAR_BOUNDARY else inf
        if best.place - each.start < SHORT_THEME and tune and tune[-1] in stroke:
            if best.heard in tune[-2:-1]:
                return best.heard.onset + LATEST_CUE - TOGETHER
            if best.heard in tune[-3:-2]:
                return t
        return each.offer_at

    def _seek(self, heard: Heard, t: float) -> None:
        for run in self._runs_into(heard):
            shape = outline([each.pitch for each in run], drum=self._player.drum)
            for source in self._players.values():
                if source.drum == self._player.drum:
                    stop = bisect_left(source.tune.onsets, run[0].onset - TOGETHER)
                    for place in islice(source.tune.find(shape, stop), MOST_TRIED):
                        self._start_following(source, place, run, t)

    def _runs_into(self, heard: Heard) -> Iterator[list[Heard]]:
        """The tune's latest notes, and those of the voice that the note seems to be in."""
        tune = self._player.tune.heard[-OUTLINE_NOTES:] if heard.in_tune else []
        linked = [heard]
        while len(linked) < OUTLINE_NOTES and linked[0].links:
            linked.insert(0, linked[0].links[0])
        if len(tune) == OUTLINE_NOTES:
            yield tune
        if len(linked) == OUTLINE_NOTES and linked != tune:
            yield linked

    def _start_following(self, source: Player, place: int, run: list[Heard], t: float) -> None:
        tune, now = source.tune, (place + len(run) - 1, run[-1].stroke)
        if len(self._returns) >= MOST_FOLLOWED or not tune.keeps_pace(place, run):
            return
        for other in self._returns:
            latest = other.alignment.latest
            if other.tune is tune and (latest.place, latest.heard.stroke) == now:
                return
        cell = take_run(tune, place, run, variants=self._variants)
        if cell.evidence >= WORTH_FOLLOWING:
            alignment = Alignment(tune, cell, variants=self._variants, whole=False)
            self._returns.append(each := Return(source, tune, alignment))
            self._offer_ended_themes(each, t)

    def _offer_ended_themes(self, each: Return, t: float) -> None:
        alignment, themes = each.alignment, each.themes
        if not themes and alignment.evidence >= (WORTH_FOLLOWING + LIKELY) / 2:
            place, reach = alignment.best.place, MOST_NOTES // 2
            if each.source is self._player:  # or a loop would be followed back over many rounds
                reach = min(reach, len(each.tune) - place + MOST_TRIMMED)
            alignment.look_back(self._player.history, place - reach)
            if alignment.evidence >= LIKELY:
                self._find_start(each)
        while themes and (place := each.passed) <= alignment.best.place:
            each.passed += 1
            if (
                each.tune.boundary(place) >= CLEAR_BOUNDARY
                and place - themes[-1].start >= NOTES_BETWEEN_THEMES
            ):
                themes.append(self._theme_from(each, place))
            for theme in [theme for theme in themes if theme.stop == place + 1]:
                self._offer(each, alignment.match(), theme, t)
                themes.remove(theme)
            if not themes:
                themes.append(self._theme_from(each, place + 1))

    def _find_start(self, each: Return) -> None:
        alignment, tune, match = each.alignment, each.tune, each.alignment.match()
        # In a loop, the two hearings would share notes. In stretto, they only overlap in time.
        earlier = set(tune.heard[match.places[0] : alignment.best.place + 1])
        taken = [
            k for k, h in enumerate(match.notes) if h in earlier or h.onset <= self._round_ended
        ]
        first, size = max(taken, default=-1) + 1, len(match.notes)
        if firsts := range(first, min(first + MOST_TRIMMED, size - 3)):
            start, _ = trim(_boundaries(tune, match), match.gains, firsts, range(size, size + 1))
            each.first, each.start = match.places[first], match.places[start]
            if each.source is self._player:
                entry = bisect_left(tune.onsets, match.notes[start].onset - TOGETHER)
                alignment.stop = entry if entry > alignment.best.place else len(tune)
            each.themes.append(self._theme_from(each, each.start))
            each.passed = each.start + 1

    def _theme_from(self, each: Return, start: int) -> range:
        """It ends at a boundary, unless it is repeated at once: then it is taken whole."""
        tune, stop = each.tune, each.alignment.stop
        if stop - start <= (LONGEST_THEME if start == each.start else SHORT_THEME):
            return range(start, stop)
        ends = range(start + SHORT_THEME, min(stop, start + LONG_THEME + 1))
        edges = {
            bisect_left(tune.onsets, edge)
            for find in each.source.finds(tune.onsets[start], tune.onsets[ends[-1]])
            if len(find.motive) >= SHORT_THEME
            for edge in (find.start - TOGETHER, find.end + TOGETHER)
        }
        return range(
            start, max(ends, key=lambda end: tune.boundary(end) + KNOWN_EDGE_BONUS * (end in edges))
        )

    def _offer_whole(self, each: Return, t: float, *, ended: bool) -> None:
        """From where the two hearings begin to agree to where they stop, trimmed to boundaries."""
        match = each.alignment.match()
        size, caught_up = len(match.notes), self._round_ended >= match.end
        first = bisect_left(match.places, each.start if caught_up else each.first)
        if size - first < 4:
            return
        edge = min(MOST_TRIMMED, (size - first) // 4)
        firsts = range(first, first + 1 + edge * (not caught_up))
        stops = range(size - edge, size + 1)
        if size - first < SHORT_THEME:  # better a note too many than a cue that is too late
            stale = sum([heard.onset < t - LATEST_CUE for heard in match.notes])
            stops = range(min(size, max(stops.start, stale + 1)), size + 1)
        first, stop = trim(_boundaries(each.tune, match), match.gains, firsts, stops)
        whole = range(match.places[first], match.places[stop - 1] + 1)
        if ended and len(whole) > LONGEST_THEME:
            self._offer(each, match, range(each.themes[0].start, whole.stop), t)
        self._offer(each, match, whole, t)

    def _offer(self, each: Return, match: Match, places: range, t: float) -> None:
        """The notes that both hearings have, which leaves out what was wrongly taken for tune."""
        first, stop = (bisect_left(match.places, place) for place in (places.start, places.stop))
        if 4 <= stop - first <= MOST_NOTES:
            earlier = [each.tune.heard[place] for place in match.places[first:stop]]
            self._propose(Candidate([earlier, match.notes[first:stop]], complete=False), t)


def _boundaries(tune: Voice, match: Match) -> list[float]:
    """Before each note, as both hearings have them, and after the last."""
    pairs = zip(match.places, match.notes, strict=True)
    before = [(tune.boundary(place) + heard.boundary) / 2 for place, heard in pairs]
    return [*before, tune.boundary(match.places[-1] + 1)]
