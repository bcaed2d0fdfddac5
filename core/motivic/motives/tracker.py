"""Recognises known motives in one line: begun, then completed or abandoned."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from motivic.motives.announcer import Announcer
from motivic.motives.follower import Cell, Follower, similarity
from motivic.motives.openings import NO_PROGRESS
from motivic.motives.sections import CHORD
from motivic.motives.sheaf import LONG, Form, Match, Sheaf
from motivic.motives.sheaves import Sheaves
from motivic.note import Note

MOST_ATTEMPTS = 8
"""Of one line at once, not counting named motives."""
FOLLOWED_BITS = 2.0
RESTART = 0.9
"""By how much a fresh start must outscore the attempt under way, over the same notes."""
BEGUN_BITS, BEGUN_SIMILARITY = 11.0, 0.7


@dataclass(slots=True, eq=False)
class Attempt:
    """An occurrence that may be under way."""

    form: Form
    follower: Follower
    begun: bool | None = None
    """Whether it was announced; None until it has been worth announcing."""
    scores: list[float] = field(default_factory=list)
    """After each note since it was taken up."""

    def gain(self, notes: int) -> float:
        """What it has scored over the steps between so many latest notes."""
        return self.scores[-1] - self.scores[-notes]

    def has_strayed(self, notes: int) -> bool:
        return len(self.scores) >= notes and self.gain(notes) <= (notes - 1) / 2 - RESTART


class Tracker:
    def __init__(
        self, notes: list[Note], sheaves: Sheaves, announcer: Announcer, *, variants: bool
    ) -> None:
        """`notes` is the line, which the miner goes on adding to."""
        self.attempts: dict[Sheaf, Attempt] = {}
        self._notes, self._sheaves, self._announcer = notes, sheaves, announcer
        self._variants = variants
        self._recent: deque[tuple[Sheaf, int, int]] = deque(maxlen=12)
        """The latest occurrences, each with the indices of its first note and of the one after."""
        self._ending: list[Sheaf] = []
        """Those that ended on the latest note."""
        self._progress = NO_PROGRESS

    def hear(self, t: float, *, muted: bool) -> None:
        """Take the line's latest note. While `muted`, only named motives are taken up."""
        notes = self._notes
        while self._ending:
            self._ending.pop().add_ending(notes[-1].cut)
        for attempt in list(self.attempts.values()):
            self._judge(attempt, attempt.follower.hear(notes[-1]), t)
        if len(notes) < 2:
            return
        self._progress, openings = self._sheaves.openings.advance(self._progress, notes)
        for form, steps in openings:
            room = not muted and len(self.attempts) < MOST_ATTEMPTS
            if (room or form.sheaf.name) and steps < len(notes):
                self._take_up(form, notes[-1 - steps :], t)

    def pause(self, t: float) -> None:
        """The player has stopped, so what was under way is over."""
        for attempt in list(self.attempts.values()):
            self._judge(attempt, False, t)

    def spans(self) -> Iterator[tuple[int, int]]:
        """The notes that known motives have lately covered, or are expected to."""
        for attempt in self.attempts.values():
            first = attempt.follower.played[0].index
            yield first, first + len(attempt.form.notes)
        for _, first, stop in reversed(self._recent):
            yield first, stop

    def is_new(self, sheaf: Sheaf, first: Note) -> bool:
        """Whether an occurrence from this note would be a further one.

        It may share a note with the last, but not double another line or a section's other voice.
        """
        if sheaf in self.attempts or abs(first.onset - sheaf.began) < CHORD:
            return False
        if sheaf.section and (sheaf.busy or first.onset < sheaf.ended):
            return False
        return first.onset >= sheaf.ended or not any(
            other is sheaf and stop > first.index + 1 for other, _, stop in self._recent
        )

    def cover(self, sheaf: Sheaf, notes: list[Note]) -> None:
        self._sheaves.mark(sheaf, notes)
        self._recent.append((sheaf, notes[0].index, notes[-1].index + 1))

    def complete(self, sheaf: Sheaf, match: Match, t: float, *, begun: bool = False) -> None:
        """Count an occurrence, and tell of it."""
        sheaf.add(match)
        self.cover(sheaf, match.notes)
        since = self._notes[-1].index - match.notes[-1].index
        if not since:
            self._ending.append(sheaf)
        elif since <= len(self._notes):
            sheaf.add_ending(self._notes[-since].cut)
        if begun or self._announcer.admits(sheaf, t):
            self._announcer.say("completed", sheaf, match.notes, t)

    def _take_up(self, form: Form, notes: list[Note], t: float) -> None:
        sheaf, held = form.sheaf, self.attempts.get(form.sheaf)
        if not (held.has_strayed(len(notes)) if held else self.is_new(sheaf, notes[0])):
            return
        follower = Follower(form.notes, notes[:1], variants=self._variants)
        if not all(map(follower.hear, notes[1:])):
            return
        score, _, _, bits, _ = follower.latest
        if bits <= FOLLOWED_BITS and not sheaf.name:
            return
        if held:  # it was a false start, if this one explains the same notes much better
            if score < held.gain(len(notes)) + RESTART:
                return
            self._judge(held, False, t)
        self.attempts[sheaf] = attempt = Attempt(form, follower)
        sheaf.busy += 1
        sheaf.began = notes[0].onset
        self._judge(attempt, True, t)

    def _judge(self, attempt: Attempt, alive: bool, t: float) -> None:
        form, follower, sheaf = attempt.form, attempt.follower, attempt.form.sheaf
        cell = follower.latest if alive else follower.best
        attempt.scores.append(cell[0])
        if alive and cell[1] < len(form.notes) - 1:
            if attempt.begun is None and convincing(form, cell):
                attempt.begun = self._announcer.admits(sheaf, t, foretelling=True)
                if attempt.begun:
                    self._say("begun", attempt, cell, t)
            return
        match = form.match(follower, cell)
        if match or not alive:
            del self.attempts[sheaf]
            sheaf.busy -= 1
        if match:
            self.complete(sheaf, match, t, begun=bool(attempt.begun))
        elif attempt.begun and not alive:
            self._say("abandoned", attempt, cell, t)

    def _say(
        self, phase: Literal["begun", "abandoned"], attempt: Attempt, cell: Cell, t: float
    ) -> None:
        _, _, k, _, _ = cell
        expected = attempt.follower.expected() if phase == "begun" else ()
        played = attempt.follower.played[: k + 1]
        self._announcer.say(phase, attempt.form.sheaf, played, t, expected=expected)


def convincing(form: Form, cell: Cell) -> bool:
    """Long motives share their openings with short ones, so more of them must be heard."""
    _, j, _, bits, _ = cell
    return (
        bits >= BEGUN_BITS
        and j >= min(LONG, len(form.notes) // 3)
        and similarity(cell) >= BEGUN_SIMILARITY
    )
