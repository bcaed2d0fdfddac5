"""The continuation memory (Lartillot, section 11.2.6.1), shared by all the lines of a source.

Each remembered note has a place, and a set of places is one integer with a bit for each. The paper
keeps a table for every pattern; here the root's table serves them all, since a pattern's
continuations are its own places, shifted by one and intersected with that table.
"""

from collections.abc import Iterator

from motivic.miner.line import Line
from motivic.note import Description, Item, Note

BLOCK = 128
"""Places are set aside, and forgotten, at most this many at a time."""


def places_of(places: int) -> Iterator[int]:
    """The members of a set of places, from the highest down."""
    while places:
        place = places.bit_length() - 1
        places ^= 1 << place
        yield place


class Memory:
    """Holds about `window` notes, or all of them if that is None."""

    def __init__(self, window: int | None, reach: int) -> None:
        self.size = 0
        self.lines: dict[tuple[int, int | None, bool], Line] = {}
        self.having: dict[Item, int] = {}
        """The places of the notes that have each item."""
        self.detours: dict[Item, dict[int, int]] = {}
        """By item and distance, the places from which a connection leaps over an ornament."""
        self._window, self._reach = window, reach

    def line_for(self, note: Note) -> Line:
        """The note's line, with room for it."""
        key = note.channel, note.line, note.drum
        if key not in self.lines:
            last = next(reversed(self.lines.values()), None)
            # The gap keeps a shift from leading out of one line into the next.
            start = last.start + last.room + self._reach if last else 0
            self.lines[key] = Line(start, self._reach)
        line = self.lines[key]
        if len(line.notes) == line.room:
            while self._window and self.size > self._window and self._forget(line):
                pass
            more = min(BLOCK, max(16, line.room))
            self._splice(line, line.start + line.room, more)
            line.room += more
        return line

    def store(self, line: Line, description: Description) -> None:
        """Remember these items of the line's latest note."""
        bit, having = 1 << line.place, self.having
        for item in description:
            having[item] = having.get(item, 0) | bit

    def connect(self, line: Line, distance: int, item: Item) -> None:
        """Remember a connection into the line's latest note."""
        sources = self.detours.setdefault(item, {})
        sources[distance] = sources.get(distance, 0) | 1 << (line.place - distance)

    def matching(self, step: Description) -> int:
        """The places of the notes that have all of these items."""
        places = -1
        for item in step:
            places &= self.having.get(item, 0)
        return places

    def locate(self, place: int) -> tuple[list[Note], int]:
        """The notes of the line that holds a place, and its position among them."""
        line = next(line for line in self.lines.values() if place < line.start + line.room)
        return line.notes, place - line.start

    def _forget(self, playing: Line) -> bool:
        """Drop a block of the oldest notes, sparing those that a line's next note may need."""

        def spare(line: Line) -> int:
            needed = self._reach + 1 + (line.cycle.period if line.cycle else 0)
            return len(line.notes) - max(needed, BLOCK // 2 if line is playing else 0)

        lines = [line for line in self.lines.values() if spare(line) > 0]
        if not lines:
            return False
        line = min(lines, key=lambda line: line.notes[0].onset)
        count = min(BLOCK, spare(line))
        self._splice(line, line.start, -count)
        del line.notes[:count]
        line.room -= count
        self.size -= count
        return True

    def _splice(self, line: Line, at: int, count: int) -> None:
        """Insert empty places into a line or, for a negative count, cut places out."""
        later = [other for other in self.lines.values() if other.start > line.start]
        if count > 0 and not later:
            return
        below, source, target = (1 << at) - 1, at + max(0, -count), at + max(0, count)
        for other in later:
            other.start += count

        def moved(places: int) -> int:
            return places & below | places >> source << target

        self.having = {item: new for item, old in self.having.items() if (new := moved(old))}
        self.detours = {
            item: {distance: new for distance, old in sources.items() if (new := moved(old))}
            for item, sources in self.detours.items()
        }
        for other in self.lines.values():
            for i, constructs in enumerate(list(other.constructs)):
                other.constructs[i] = {
                    new: construct
                    for old, construct in reversed(constructs.items())
                    if (new := moved(old))
                }
