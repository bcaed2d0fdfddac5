"""The form of the music so far: which section began when, with hindsight."""

from motivic.events import Section


class FormSoFar:
    def __init__(self, limit: int | None = None) -> None:
        """With a `limit`, it holds only so many of the latest statements."""
        self._by_start: dict[float, Section] = {}
        self._limit = limit

    def add(self, event: Section) -> None:
        """It corrects one with the same start. A return under a new id divides what it repeats."""
        by_start = self._by_start
        if event.earlier is not None and all(each.id != event.id for each in by_start.values()):
            by_start[event.earlier] = event
        by_start[event.since] = event
        while self._limit and len(by_start) > self._limit:
            del by_start[min(by_start)]

    def statements(self) -> list[tuple[float, Section]]:
        """Each with its start, in order."""
        return sorted(self._by_start.items())
