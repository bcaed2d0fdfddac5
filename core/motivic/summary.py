"""Folds events into the `summary`."""

from collections.abc import Iterable

from motivic import events
from motivic.events import Event, NoteName


class Collector:
    """Keeps all that it is told or, given a `limit`, that many boundaries and the known motives."""

    def __init__(self, limit: int | None = None) -> None:
        self._limit = limit
        self._boundaries: dict[NoteName, None] = {}

    def add(self, said: Iterable[Event]) -> None:
        for event in said:
            if type(event) is events.Boundary and event.level == "phrase":
                self._boundaries[event.onset, event.pitch] = None
            elif type(event) is events.Revision:
                self._boundaries.update(dict.fromkeys(event.added))
                for name in event.removed:
                    self._boundaries.pop(name, None)

    def summary(self, t: float, notes_read: int, last_onset: float | None) -> events.Summary:
        return events.Summary(
            t=t,
            notes_read=notes_read,
            last_onset=last_onset,
            boundaries=tuple(sorted(self._boundaries)),
            motives=(),
        )
