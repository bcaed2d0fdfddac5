"""Recognises known motives among one player's notes.

Each run that the index finds starts an attempt. Attempts that coincide, as the two notes of an
octave do, stand for one occurrence: only one of them is announced, and one that fails hands its
announcement on to another.

    unannounced --enough evidence--> begun --last note, or near enough--> completed
         |                             '----the model is lost-----------> abandoned
         '--------------last note, or near enough-----------------------> completed
"""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from math import inf

from motivic.align import Alignment, Heard, Match, take_run
from motivic.align.match import TOGETHER
from motivic.align.steps import SKIPPING_COST
from motivic.events import LATEST_CUE
from motivic.motives.announcer import Announcer, Begun
from motivic.motives.library import Library
from motivic.motives.motive import LIKELY, WORTH_FOLLOWING, Motive
from motivic.motives.player import Find, Player
from motivic.note import Note

MOST_ATTEMPTS = 24
"""Of one player at once, and for named motives four times as many."""

# Many motives share their first notes with other music. So one is begun only when this share of its
# time, or this many notes, have gone by as they should.
BEGUN_SHARE = 0.45
BEGUN_NOTES = 16
BEGUN_SIMILARITY = 0.88
EARLY_SHARE = 0.55
EARLY_EVIDENCE_FACTOR = 1.35
"""What it needs for as long as its next note lies within `EARLY_SHARE` of its time."""
RIVAL_ERROR_MARGIN = 0.1
"""Of two motives that open alike, one with this many errors fewer is the one being played."""
OVERDUE_FACTOR = 1.5
"""A motive is over when its last note has not come in this many times the due wait."""


@dataclass(slots=True, eq=False)
class Attempt:
    motive: Motive
    alignment: Alignment
    extra_evidence: float
    since: float = inf
    """When it began, once it is likely."""
    begun: Begun | None = None
    overdue: float = inf
    """When to take what has been found for the whole, if it will do."""


class Recognition:
    def __init__(
        self, player: Player, library: Library, announcer: Announcer, *, variants: bool
    ) -> None:
        self.deadline = inf
        self._player, self._library, self._announcer = player, library, announcer
        self._variants = variants
        self._attempts: dict[Attempt, None] = {}
        self._completed: list[tuple[Motive, Match]] = []
        """By a note of the open stroke. Its notes may start attempts that only repeat these."""

    def strike(self, note: Note, t: float) -> None:
        """Let a note that is exactly what is expected begin or complete a motive at once.

        It is tried on copies of the alignments, which take it for good with the rest of its chord.
        Its line is not known yet, so it must have to spare whatever evidence that might cost.
        """
        expecting = [a for a in self._attempts if a.alignment.expects(note.sound)]
        if not any(map(_may_be_decided, expecting)):
            return
        heard, originals = self._player.history.preview(note), list(map(copy, expecting))
        leading = [a for a in expecting if self._leads(a) and not _ends_a_section(a)]
        heard.in_tune = any(attempt.alignment.latest.heard.in_tune for attempt in leading)
        for attempt in expecting:
            attempt.alignment = copy(attempt.alignment)
            if self._player.has_gone_on_from(attempt.alignment.latest.heard):
                attempt.extra_evidence += SKIPPING_COST
        moved = [attempt for attempt in expecting if attempt.alignment.hear([heard])]
        self._judge_all([attempt for attempt in moved if attempt in leading], t)
        over = [attempt for attempt in moved if attempt not in self._attempts]
        self._completed += [(a.motive, a.alignment.match(a.alignment.latest)) for a in over]
        for attempt, old in zip(expecting, originals, strict=True):
            attempt.alignment, attempt.extra_evidence = old.alignment, old.extra_evidence
            attempt.since, attempt.overdue = old.since, old.overdue

    def hear(self, stroke: list[Heard], t: float) -> None:
        moved = [attempt for attempt in self._attempts if attempt.alignment.hear(stroke)]
        for heard in stroke:
            for motive, place, run in self._library.openings.ending_on(heard):
                last = place + len(run) - 1
                if not any(a.motive is motive and a.alignment.has(last, heard) for a in moved):
                    moved += self._start_attempt(motive, place, run)
        for motive, match in self._completed:
            for attempt in self._coinciding(motive, match):
                self._drop(attempt, t)
        self._completed.clear()
        self._judge_all(moved, t)
        self.fire(t)

    def fire(self, t: float) -> None:
        self.deadline = inf
        for attempt in list(self._attempts):
            # A note that has been struck in time may still be waiting for its chord.
            lost, overdue = attempt.alignment.deadline + TOGETHER, attempt.overdue + TOGETHER
            if (lost <= t or overdue <= t) and attempt in self._attempts:
                attempt.overdue = overdue = inf
                if self._complete(attempt, t):
                    continue
                if lost <= t:
                    self._drop(attempt, t)
            if lost > t and overdue > t:
                self.deadline = min(self.deadline, lost, overdue)

    def close(self, t: float, only: Motive | None = None) -> None:
        """Give up what is under way."""
        for attempt in [a for a in self._attempts if only is None or a.motive is only]:
            self._drop(attempt, t)

    def under_way(self, start: float, end: float) -> Iterator[Find]:
        """The motives that are likely being played, if they overlap this time."""
        for attempt in self._attempts:
            if attempt.since <= end and attempt.alignment.latest.heard.onset >= start:
                motive = attempt.motive
                yield Find(attempt.since, attempt.alignment.due(len(motive) - 1), motive)

    def _start_attempt(self, motive: Motive, place: int, run: Sequence[Heard]) -> list[Attempt]:
        if len(self._attempts) >= MOST_ATTEMPTS * (4 if motive.is_named else 1):
            return []
        if not (motive.is_named or motive.model.keeps_pace(place, run)):
            return []
        cell = take_run(motive.model, place, run, variants=self._variants)
        if cell.evidence < (0 if motive.is_named else min(WORTH_FOLLOWING, motive.needed / 2)):
            return []
        alignment = Alignment(motive.model, cell, variants=self._variants, whole=True)
        attempt = Attempt(motive, alignment, self._library.extra_evidence(motive))
        self._attempts[attempt] = None
        return [attempt]

    def _leads(self, attempt: Attempt) -> bool:
        """Whether it is in the tune, or else the only voice that has this motive."""
        others = (a for a in self._attempts if a.motive is attempt.motive and a is not attempt)
        in_tune = attempt.alignment.latest.heard.in_tune
        return in_tune or not any(other.since < inf for other in others)

    def _judge_all(self, moved: list[Attempt], t: float) -> None:
        for attempt in sorted(moved, key=_precedence, reverse=True):
            if attempt in self._attempts:
                self._judge(attempt, t)

    def _judge(self, attempt: Attempt, t: float) -> None:
        """Act on the note that has just been found."""
        motive, alignment = attempt.motive, attempt.alignment
        latest, last = alignment.latest, len(motive) - 1
        if (
            alignment.evidence < WORTH_FOLLOWING + attempt.extra_evidence / 2
            and latest.place < last
        ):
            return
        alignment.look_back(self._player.history)
        if latest.place == last and latest.is_accurate and self._complete(attempt, t):
            return
        if attempt.since == inf and alignment.evidence >= LIKELY + attempt.extra_evidence:
            attempt.since = alignment.start
        onset = latest.heard.onset
        wait = OVERDUE_FACTOR * (
            alignment.due(last) - onset if latest.place < last else latest.played
        )
        attempt.overdue = min(onset + wait, alignment.latest_cue_time(LATEST_CUE))
        if latest is not alignment.best or latest.place == last:
            return
        if attempt.begun:
            self._announcer.correct_forecast(attempt.begun, alignment, t)
        elif (match := _convincing(attempt)) and not self._has_better_rival(attempt, match):
            attempt.begun = self._announcer.begin(motive, alignment, match, t)

    def _has_better_rival(self, attempt: Attempt, match: Match) -> bool:
        """Whether these notes have been announced, or are more like another motive's opening."""
        motive, errors = attempt.motive, sum(match.errors) - RIVAL_ERROR_MARGIN
        competitors = [
            other.alignment.match()
            for other in self._attempts
            if other.alignment.best.heard.stroke == match.notes[-1].stroke
            and other.motive is not motive
            and (other.motive.is_named or not motive.is_named)
        ]
        return any(rival.begun for rival in self._rivals(attempt, match)) or any(
            abs(other.start - match.start) < TOGETHER and sum(other.errors) < errors
            for other in competitors
        )

    def _complete(self, attempt: Attempt, t: float) -> bool:
        """Count what has been found, if it is an occurrence."""
        motive, alignment = attempt.motive, attempt.alignment
        for cell in dict.fromkeys((alignment.latest, alignment.best)):
            if 3 * (cell.place + 1) < 2 * len(motive):
                continue
            if motive.is_played(match := alignment.match(cell), attempt.extra_evidence):
                attempts = [attempt, *self._rivals(attempt, match)]
                for each in attempts:
                    del self._attempts[each]
                self._announcer.complete(motive, match, [a.begun for a in attempts if a.begun], t)
                return True
        return False

    def _drop(self, attempt: Attempt, t: float) -> None:
        del self._attempts[attempt]
        if attempt.begun:
            match = attempt.alignment.match()
            rivals = self._rivals(attempt, match)
            successors = [a for a in rivals if not a.begun and a.alignment.deadline > t]
            if successors:
                max(successors, key=_precedence).begun = attempt.begun
            else:
                self._announcer.abandon(attempt.begun, match, t)

    def _rivals(self, attempt: Attempt, match: Match) -> list[Attempt]:
        return self._coinciding(attempt.motive, match, but=attempt)

    def _coinciding(
        self, motive: Motive, match: Match, but: Attempt | None = None
    ) -> list[Attempt]:
        others = [a for a in self._attempts if a.motive is motive and a is not but]
        return [other for other in others if other.alignment.match().coincides(match)]


def _may_be_decided(attempt: Attempt) -> bool:
    """Whether its next note could begin or complete it."""
    motive, heard = attempt.motive, attempt.alignment.latest.place + 2
    if heard == len(motive):
        return True
    is_likely = attempt.alignment.evidence >= WORTH_FOLLOWING + attempt.extra_evidence
    return is_likely and not attempt.begun and _is_far_enough(motive, heard)


def _ends_a_section(attempt: Attempt) -> bool:
    """Then the event lists the accompaniment too, and so must wait for the whole chord."""
    return attempt.motive.section and attempt.alignment.latest.place + 2 == len(attempt.motive)


def _is_far_enough(motive: Motive, heard: int) -> bool:
    """Whether it can be begun after so many notes."""
    onsets = motive.model.onsets
    return onsets[heard] > BEGUN_SHARE * onsets[-1] or heard > BEGUN_NOTES


def _convincing(attempt: Attempt) -> Match | None:
    """What has been found so far, if it is enough to foretell the rest."""
    motive, alignment = attempt.motive, attempt.alignment
    heard, onsets = alignment.best.place + 1, motive.model.onsets
    if not _is_far_enough(motive, heard):
        return None
    needed = (
        motive.needed * (1 if onsets[heard] > EARLY_SHARE * onsets[-1] else EARLY_EVIDENCE_FACTOR)
        + attempt.extra_evidence
    )
    match = alignment.match()
    alike = match.similarity(heard) >= BEGUN_SIMILARITY
    return match if alike and motive.evidence(match) >= needed else None


def _precedence(attempt: Attempt) -> float:
    """Of the notes of an octave, the tune's is the one to tell of."""
    latest = attempt.alignment.latest
    return attempt.alignment.evidence + WORTH_FOLLOWING * latest.heard.in_tune + (latest.key == 0)
