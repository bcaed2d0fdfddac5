"""Counts occurrences, and turns them into events. Which become cues is for `cues.py` to say."""

from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, pairwise

from motivic import events
from motivic.align import Alignment, Heard, Match
from motivic.align.match import TOGETHER
from motivic.motives.library import Library
from motivic.motives.motive import Motive
from motivic.motives.player import Ensemble
from motivic.motives.variation import variation

RECENT_OCCURRENCES = 32
"""Kept so that none is counted again from another voice or channel."""
# A forecast is corrected once it is off by this share of the time left, plus this long.
DRIFT_SHARE = 0.15
DRIFT_SECONDS = 0.05
MOST_CORRECTED_NOTES = 32


@dataclass(slots=True, eq=False)
class Begun:
    """An occurrence that has been announced, and must be closed under the same line."""

    motive: Motive
    main: Motive
    """What it was cued as, which a merge may since have changed."""
    channel: int
    line: int | None
    start: float
    onsets: list[float]
    """When listeners expect each place."""


class Announcer:
    def __init__(self, ensemble: Ensemble, library: Library, emit: events.Emit) -> None:
        self._ensemble, self._library, self._emit = ensemble, library, emit
        self._recent: deque[tuple[Motive, Match]] = deque(maxlen=RECENT_OCCURRENCES)
        self._open: list[Begun] = []

    def discover(self, motive: Motive, earlier: list[Match], match: Match, t: float) -> None:
        for each in (*earlier, match):
            self._ensemble.players[each.channel].mark(motive, each)
        for find in self._ensemble.players[match.channel].finds(match.start, match.end):
            if len(find.motive) < len(motive) and match.start <= find.start < find.end <= match.end:
                self._library.nest(find.motive, motive)
        self._recent += [(motive, earlier[-1]), (motive, match)]
        self._announce("discovered", motive, match, self._line(motive, match), t, earlier=earlier)

    def begin(self, motive: Motive, alignment: Alignment, match: Match, t: float) -> Begun | None:
        if self._is_counted(motive, match) or self._is_doubled(motive, match):
            return None
        merged = [b for b in self._open if b.main is motive.main and b.motive is not motive]
        if any(abs(begun.start - match.start) < TOGETHER for begun in merged):
            return None
        line = self._line(motive, match)
        begun = Begun(motive, motive.main, match.channel, line, match.start, [])
        self._open.append(begun)
        expected, lengths = _forecast(begun, alignment, len(motive))
        self._announce("begun", motive, match, begun.line, t, expected=expected, lengths=lengths)
        return begun

    def correct_forecast(self, begun: Begun, alignment: Alignment, t: float) -> None:
        """Correct what is expected, if the player has bent the tempo."""
        place = min(alignment.latest.place + MOST_CORRECTED_NOTES // 2, len(begun.motive) - 1)
        due = alignment.due(place)
        if abs(due - begun.onsets[place]) > DRIFT_SHARE * (due - t) + DRIFT_SECONDS:
            expected, lengths = _forecast(begun, alignment, MOST_CORRECTED_NOTES)
            self._emit(
                events.Expectation(
                    t=t,
                    channel=begun.channel,
                    line=begun.line,
                    id=begun.main.id,
                    name=begun.main.name,
                    expected=expected,
                    lengths=lengths,
                    end=round(alignment.due(len(begun.motive) - 1), 3),
                )
            )

    def complete(self, motive: Motive, match: Match, begun: list[Begun], t: float) -> None:
        """Take an occurrence, and the announcements that turned out to be of it."""
        self._ensemble.players[match.channel].mark(motive, match)
        if not (self._is_counted(motive, match) or (not begun and self._is_doubled(motive, match))):
            line = begun[0].line if begun else self._line(motive, match)
            if begun:
                self._open.remove(begun.pop(0))
            self._recent.append((motive, match))
            motive.add(match)
            self._library.wake(motive)
            self._announce("completed", motive, match, line, t)
        for each in begun:
            self.abandon(each, match, t)

    def abandon(self, begun: Begun, match: Match, t: float) -> None:
        self._open.remove(begun)
        self._announce("abandoned", begun.motive, match, begun.line, t, main=begun.main)

    def _is_counted(self, motive: Motive, match: Match) -> bool:
        main = motive.main
        return any(known.main is main and other.coincides(match) for known, other in self._recent)

    def _is_doubled(self, motive: Motive, match: Match) -> bool:
        """Whether another player has been said to begin it at the same moment."""
        others = [b for b in self._open if b.main is motive.main and b.channel != match.channel]
        return any(abs(begun.start - match.start) < TOGETHER for begun in others)

    def _line(self, motive: Motive, match: Match) -> int | None:
        """That of most of its notes. An entry in stretto needs one that the other has not."""
        line = Counter([heard.note.line for heard in match.notes]).most_common(1)[0][0]
        main = motive.main
        taken = [b.line for b in self._open if b.main is main and b.channel == match.channel]
        return next(free for free in count(1) if free not in taken) if line in taken else line

    def _parent(self, motive: Motive, match: Match) -> Motive | None:
        """The shortest of the longer motives that the match lies in."""
        slack = TOGETHER + (match.end - match.start) / 4
        around = [
            find.motive
            for find in self._ensemble.finds(match.channel, match.start, match.end)
            if len(find.motive) > len(motive)
            and find.motive.main is not motive.main
            and find.start - TOGETHER <= match.start
            and match.end <= find.end + slack
        ]
        return min(around, key=len, default=None)

    def _hearing(self, motive: Motive, match: Match, size: int) -> events.Hearing:
        added = sum([_passed_over(a, b) for a, b in pairwise(match.notes)])
        return events.Hearing(match.channel, variation(motive, match, added, size))

    def _listed(self, motive: Motive, match: Match) -> events.Occurrence:
        notes = self._ensemble.texture(match) if motive.section else match.notes
        return tuple([(heard.note.onset, heard.note.pitch) for heard in notes])

    def _announce(
        self,
        phase: events.Phase,
        motive: Motive,
        match: Match,
        line: int | None,
        t: float,
        *,
        main: Motive | None = None,
        earlier: Sequence[Match] = (),
        expected: events.Occurrence = (),
        lengths: tuple[float, ...] = (),
    ) -> None:
        size = match.places[-1] + 1 if phase in ("begun", "abandoned") else len(motive)
        main, parent = main or motive.main, self._parent(motive, match)
        if parent and phase in ("discovered", "completed"):
            self._library.nest(motive, parent)
        self._emit(
            events.Motive(
                t=t,
                channel=match.channel,
                line=line,
                id=main.id,
                name=main.name,
                parent=parent.main.id if parent else None,
                section=motive.section,
                phase=phase,
                notes=self._listed(motive, match),
                count=main.count,
                salience=round(main.salience, 3),
                variation=self._hearing(motive, match, size).variation,
                earlier=tuple([self._listed(motive, each) for each in earlier]),
                hearings=tuple([self._hearing(motive, each, size) for each in earlier]),
                expected=expected,
                lengths=lengths,
            )
        )


def _passed_over(a: Heard, b: Heard) -> int:
    """How many notes of their line lie between two notes."""
    same_line = a.note.line is not None and a.note.line == b.note.line
    return max(0, b.note.index - a.note.index - 1) if same_line else 0


def _forecast(
    begun: Begun, alignment: Alignment, most: int
) -> tuple[events.Occurrence, tuple[float, ...]]:
    """The next notes and their lengths, in the key and at the pace that they are being played."""
    motive, cell = begun.motive, alignment.latest
    places = range(cell.place + 1, len(motive))[:most]
    begun.onsets = [round(alignment.due(place), 3) for place in range(len(motive))]
    notes = [(begun.onsets[k], min(127, max(0, motive.notes[k][1] + cell.key))) for k in places]
    return tuple(notes), tuple([round(motive.lengths[k] * cell.pace, 3) for k in places])
