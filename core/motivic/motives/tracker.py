"""Recognises known motives in one line: begun, then completed or abandoned."""

import math
from collections import deque
from dataclasses import dataclass

from motivic.motives.announcer import Announcer, expectation
from motivic.motives.catalog import Sheaves
from motivic.motives.follower import Cell, Follower, similarity
from motivic.motives.openings import NO_PROGRESS
from motivic.motives.sheaf import Form, Match, Sheaf
from motivic.note import Note
from motivic.tune import P

MOST_ATTEMPTS = 8


@dataclass(slots=True, eq=False)
class Attempt:
    """An occurrence that may be under way."""

    form: Form
    follower: Follower
    begun: bool | None = None
    """Whether it was announced; None until it has been worth announcing."""


def accepted(form: Form, follower: Follower, cell: Cell) -> Match | None:
    """The occurrence, if what was followed is most of the form, like it, and no accident."""
    _, j, k, bits, _ = cell
    notes, likeness = follower.played[: k + 1], similarity(cell)
    whole = j >= P.cover * (len(form.notes) - 1)
    evidence = bits + P.cutbits * (notes[0].cut - 0.25)
    if whole and likeness >= P.sim and evidence >= min(P.evid, P.evfrac * form.bits[-1]):
        return Match(notes, likeness)
    return None


class Tracker:
    def __init__(self, sheaves: Sheaves, announcer: Announcer, *, variants: bool) -> None:
        self.attempts: dict[Sheaf, Attempt] = {}
        self.recent: deque[tuple[Sheaf, int, int]] = deque(maxlen=16)
        """The latest occurrences, with the indices of their first and last notes."""
        self._sheaves, self._announcer, self._variants = sheaves, announcer, variants
        self._progress = NO_PROGRESS

    def hear(self, notes: list[Note], t: float, *, muted: bool) -> None:
        """Take the line's latest note. While `muted`, nothing new is taken up."""
        note = notes[-1]
        for sheaf, _, last in reversed(self.recent):
            if last < note.index - 1:
                break
            sheaf.ends += note.cut
        for attempt in list(self.attempts.values()):
            self._judge(attempt, attempt.follower.hear(note), t)
        if len(notes) < 2:
            return
        self._progress, openings = self._sheaves.openings.advance(self._progress, notes)
        for form, steps in () if muted else openings:
            if steps < len(notes) and len(self.attempts) < MOST_ATTEMPTS:
                self._take_up(form, notes[-1 - steps :], t)

    def pause(self, t: float) -> None:
        """The player has stopped, so what was under way is over."""
        for attempt in list(self.attempts.values()):
            self._judge(attempt, False, t)

    def patience(self) -> float:
        """The longest that any attempt expects to wait for its next note."""
        longest = 0.0
        for attempt in self.attempts.values():
            _, j, _, _, pace = attempt.follower.latest
            if j + 1 < len(attempt.form.notes):
                longest = max(longest, attempt.form.notes[j + 1].ioi * math.exp2(pace))
        return longest

    def _take_up(self, form: Form, notes: list[Note], t: float) -> None:
        sheaf, first = form.sheaf, notes[0].index
        if sheaf in self.attempts:
            return
        if any(other is sheaf and last > first for other, _, last in self.recent):
            return
        follower = Follower(form.notes, notes[:1], variants=self._variants)
        if all(map(follower.hear, notes[1:])) and follower.latest[0] > 0:
            self.attempts[sheaf] = Attempt(form, follower)
            self._judge(self.attempts[sheaf], True, t)

    def _judge(self, attempt: Attempt, alive: bool, t: float) -> None:
        form, follower, sheaf = attempt.form, attempt.follower, attempt.form.sheaf
        cell, last = follower.latest, len(form.notes) - 1
        match = accepted(form, follower, cell) if alive and cell[1] == last else None
        if not alive:
            cell = follower.best
            match = accepted(form, follower, cell)
        if match:
            del self.attempts[sheaf]
            self.record(sheaf, match, follower.played)
            if attempt.begun or self._announcer.admits(sheaf, t):
                self._announcer.say("completed", sheaf, match, t)
        elif not alive:
            del self.attempts[sheaf]
            if attempt.begun:
                self._say("abandoned", attempt, cell, t)
        elif attempt.begun is None and last - cell[1] >= 1 and self._convincing(form, cell):
            attempt.begun = self._announcer.admits(
                sheaf, t, cues=2, margin=P.margin * self._announcer.bar(t)
            )
            if attempt.begun:
                self._say("begun", attempt, cell, t)

    def record(self, sheaf: Sheaf, match: Match, played: list[Note]) -> None:
        """Count an occurrence. `played` ends with the line's latest note."""
        sheaf.add(match)
        last = match.notes[-1].index
        if last < played[-1].index:
            sheaf.ends += played[last - played[-1].index].cut
        self.recent.append((sheaf, match.notes[0].index, last))

    @staticmethod
    def _convincing(form: Form, cell: Cell) -> bool:
        """Long motives share their openings with short ones, so more of them must be heard."""
        _, j, _, bits, _ = cell
        return bits >= P.begin and j >= min(16, len(form.notes) // 3) and similarity(cell) >= 0.75

    def _say(self, phase: "str", attempt: Attempt, cell: Cell, t: float) -> None:
        follower = attempt.follower
        self._announcer.say(
            phase,
            attempt.form.sheaf,
            Match(follower.played[: cell[2] + 1], similarity(cell)),
            t,
            model=attempt.form.sheaf.first[: cell[1] + 1],
            expected=expectation(follower) if phase == "begun" else (),
        )
