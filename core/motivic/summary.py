"""Folds events into the `summary`, which ranks and selects among them and adds nothing."""

from dataclasses import dataclass, field

from motivic import events
from motivic.events import Event, Hearing, NoteName, Occurrence, RankedMotive
from motivic.ranking import best_first, select

MOST_MOTIVES, MOST_NOTES = 2000, 250_000
"""What a collector with no limit keeps in full: about 150,000 notes of piano music fill it."""
NOTES_AFTER_PRUNING = 4000
"""For each motive, so that a few dozen of the best always stay."""


@dataclass(slots=True)
class _History:
    """One motive's latest event, and its occurrences with how each was played."""

    latest: events.Motive
    occurrences: list[Occurrence] = field(default_factory=list)
    hearings: list[Hearing] = field(default_factory=list)
    notes: int = 0

    def trim(self, most_notes: int) -> None:
        """Drop the oldest occurrences, but keep two."""
        while len(self.occurrences) > 2 and self.notes > most_notes:
            self.notes -= len(self.occurrences.pop(0))
            del self.hearings[0]

    def ranked(self) -> RankedMotive:
        return RankedMotive(
            id=self.latest.id,
            name=self.latest.name,
            section=self.latest.section,
            salience=self.latest.salience,
            count=self.latest.count,
            occurrences=tuple(self.occurrences),
            hearings=tuple(self.hearings),
        )


class Collector:
    """Keeps a whole piece or, given a `limit`, only recent music and known motives.

    The limit counts boundaries, and the notes of each motive's occurrences. With none, a piece of
    many hours still loses its weakest motives, and the earliest occurrences of the commonest.
    """

    def __init__(self, limit: int | None = None) -> None:
        self._limit = limit
        self._boundaries: dict[tuple[int, NoteName], None] = {}
        """By channel, since players in unison have notes of the same name."""
        self._motives: dict[int, _History] = {}
        self._notes_until_pruning, self._motives_until_pruning = MOST_NOTES, MOST_MOTIVES

    def add(self, event: Event) -> None:
        if type(event) is events.Boundary:
            if event.level == "phrase" and event.line == 0:
                self._add_boundary(event.channel, (event.onset, event.pitch))
        elif type(event) is events.Motive:
            if event.phase in ("discovered", "completed"):
                self._add_occurrences(event)
        elif type(event) is events.Revision:
            for name in event.removed:
                self._boundaries.pop((event.channel, name), None)
            for name in event.added:
                self._add_boundary(event.channel, name)
        elif type(event) is events.Forgotten and (self._limit or event.into):
            self._motives.pop(event.id, None)

    def summary(self, t: float, notes_read: int, last_onset: float | None) -> events.Summary:
        return events.Summary(
            t=t,
            notes_read=notes_read,
            last_onset=last_onset,
            boundaries=tuple(sorted({name for _, name in self._boundaries})),
            motives=select([history.ranked() for history in self._motives.values()]),
        )

    def _add_boundary(self, channel: int, name: NoteName) -> None:
        self._boundaries[channel, name] = None
        if self._limit and len(self._boundaries) > self._limit:
            del self._boundaries[next(iter(self._boundaries))]

    def _add_occurrences(self, event: events.Motive) -> None:
        is_new, notes = (
            event.id not in self._motives,
            len(event.notes) + sum(map(len, event.earlier)),
        )
        history = self._motives.setdefault(event.id, _History(event))
        history.latest = event
        history.occurrences += *event.earlier, event.notes
        history.hearings += *event.hearings, Hearing(event.channel, event.variation)
        history.notes += notes
        if self._limit:
            history.trim(self._limit)
            return
        self._notes_until_pruning -= notes
        self._motives_until_pruning -= is_new
        if min(self._notes_until_pruning, self._motives_until_pruning) < 0:
            self._prune()

    def _prune(self) -> None:
        """Keep the named motives, and the best of the others in half of the room."""
        self._notes_until_pruning, self._motives_until_pruning = MOST_NOTES // 2, MOST_MOTIVES // 2
        for history in self._motives.values():
            history.trim(NOTES_AFTER_PRUNING)
        unnamed = [each.ranked() for each in self._motives.values() if not each.latest.name]
        notes = 0
        for count, motive in enumerate(best_first(unnamed), 1):
            notes += self._motives[motive.id].notes
            if count > MOST_MOTIVES // 2 or notes > MOST_NOTES // 2:
                del self._motives[motive.id]
