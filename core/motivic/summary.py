"""Folds events into the `summary`, which ranks and selects among them and adds nothing."""

from motivic import events
from motivic.events import Event, Hearing, NoteName, Occurrence, RankedMotive
from motivic.ranking import select


class Collector:
    """Keeps all that it is told or, given a `limit`, only recent music and known motives.

    The limit counts boundaries, and the notes of each motive's occurrences.
    """

    def __init__(self, limit: int | None = None) -> None:
        self._limit = limit
        self._boundaries: dict[tuple[int, NoteName], None] = {}
        """By channel, since players in unison have notes of the same name."""
        self._motives: dict[int, tuple[events.Motive, list[tuple[Occurrence, Hearing]]]] = {}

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
        motives = [
            RankedMotive(
                id=event.id,
                name=event.name,
                section=event.section,
                salience=event.salience,
                count=event.count,
                occurrences=tuple([notes for notes, _ in heard]),
                hearings=tuple([hearing for _, hearing in heard]),
            )
            for event, heard in self._motives.values()
        ]
        return events.Summary(
            t=t,
            notes_read=notes_read,
            last_onset=last_onset,
            boundaries=tuple(sorted({name for _, name in self._boundaries})),
            motives=select(motives),
        )

    def _add_boundary(self, channel: int, name: NoteName) -> None:
        self._boundaries[channel, name] = None
        if self._limit and len(self._boundaries) > self._limit:
            del self._boundaries[next(iter(self._boundaries))]

    def _add_occurrences(self, event: events.Motive) -> None:
        _, heard = self._motives.get(event.id, (event, []))
        heard += zip(event.earlier, event.hearings, strict=True)
        heard.append((event.notes, Hearing(event.channel, event.variation)))
        while self._limit and len(heard) > 2 and sum([len(n) for n, _ in heard]) > self._limit:
            del heard[0]
        self._motives[event.id] = event, heard
