"""The continuation memory (Lartillot, section 11.2.6.1), shared by all the voices of a source.

Each remembered note has a place, and a set of places is one integer with a bit for each. The paper
keeps a table for every pattern; here the root's table serves them all, since a pattern's
continuations are its own places, shifted by one and intersected with that table.

If the notes with an interval of +2 are at {1, 4} (0b10010), and those with -1 at {2, 3} (0b01100),
then "+2, -1" ends at `0b10010 << 1 & 0b01100`, which is {2}.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator

from motivic.miner.voice import MinedVoice
from motivic.note import Description, Item, Note

BLOCK_NOTES = 128
"""Places are set aside, and forgotten, at most this many at a time."""
EVERYWHERE = -1
"""The set of all places."""


def places_of(places: int) -> Iterator[int]:
    """The members of a set of places, from the highest down."""
    while places:
        place = places.bit_length() - 1
        places ^= 1 << place
        yield place


class Leaps:
    """The connections that skip an ornament, and that one item describes."""

    def __init__(self) -> None:
        self.by_distance: dict[int, int] = {}
        """The places that they start from."""
        self.starts = 0
        """The same, whatever the distance."""

    def add(self, start: int, distance: int) -> None:
        self.by_distance[distance] = self.by_distance.get(distance, 0) | 1 << start
        self.starts |= 1 << start

    def ends_from(self, places: int) -> int:
        ends = 0
        for distance, starts in self.by_distance.items():
            ends |= (places & starts) << distance
        return ends

    def move(self, moved: Callable[[int], int]) -> None:
        self.starts = moved(self.starts)
        self.by_distance = {d: new for d, old in self.by_distance.items() if (new := moved(old))}


class Memory:
    """Holds about `window` notes, or all of them if that is None."""

    def __init__(self, window: int | None, reach: int) -> None:
        self.size = 0
        self.voices: dict[tuple[int, int | None, bool], MinedVoice] = {}
        self.having: dict[Item, int] = {}
        """The places of the notes that have each item."""
        self.leaps: defaultdict[Item, Leaps] = defaultdict(Leaps)
        self._window, self._reach = window, reach

    def voice_for(self, note: Note) -> MinedVoice:
        """The note's voice, with room for it."""
        key = note.channel, note.line, note.drum
        if not (voice := self.voices.get(key)):
            last = next(reversed(self.voices.values()), None)
            # The gap keeps a shift from leading out of one voice into the next. The first
            # starts at 1, since a shift leaves place 0 out even of `EVERYWHERE`.
            start = last.start + last.room + self._reach if last else 1
            voice = self.voices[key] = MinedVoice(start, self._reach)
        if len(voice.notes) == voice.room:
            while self._window and self.size > self._window and self._forget(voice):
                pass
            more = min(BLOCK_NOTES, max(16, voice.room))
            self._splice(voice, voice.start + voice.room, more)
            voice.room += more
        return voice

    def store(self, voice: MinedVoice, description: Description) -> None:
        """Remember these items of the voice's latest note."""
        bit, having = 1 << voice.place, self.having
        for item in description:
            having[item] = having.get(item, 0) | bit

    def connect(self, voice: MinedVoice, distance: int, item: Item) -> None:
        """Remember a connection into the voice's latest note."""
        self.leaps[item].add(voice.place - distance, distance)

    def matching(self, step: Description) -> int:
        """The places of the notes that have all of these items."""
        places = EVERYWHERE
        for item in step:
            places &= self.having.get(item, 0)
        return places

    def locate(self, place: int) -> tuple[list[Note], int]:
        """The notes of the voice that holds a place, and its position among them."""
        voice = next(voice for voice in self.voices.values() if place < voice.start + voice.room)
        return voice.notes, place - voice.start

    def _forget(self, playing: MinedVoice) -> bool:
        """Drop a block of the oldest notes, sparing those that a voice's next note may need."""

        def spare(voice: MinedVoice) -> int:
            needed = self._reach + 1 + (voice.cycle.period if voice.cycle else 0)
            return len(voice.notes) - max(needed, BLOCK_NOTES // 2 if voice is playing else 0)

        voices = [voice for voice in self.voices.values() if spare(voice) > 0]
        if not voices:
            return False
        voice = min(voices, key=lambda voice: voice.notes[0].onset)
        count = min(BLOCK_NOTES, spare(voice))
        self._splice(voice, voice.start, -count)
        del voice.notes[:count]
        voice.room -= count
        self.size -= count
        return True

    def _splice(self, voice: MinedVoice, at: int, count: int) -> None:
        """Insert empty places into a voice or, for a negative count, cut places out."""
        later = [other for other in self.voices.values() if other.start > voice.start]
        if count > 0 and not later:
            return
        below, source, target = (1 << at) - 1, at + max(0, -count), at + max(0, count)
        for other in later:
            other.start += count

        def moved(places: int) -> int:
            return places & below | places >> source << target

        self.having = {item: new for item, old in self.having.items() if (new := moved(old))}
        for leaps in self.leaps.values():
            leaps.move(moved)
        for other in self.voices.values():
            for i, constructs in enumerate(list(other.constructs)):
                other.constructs[i] = {
                    new: construct
                    for old, construct in reversed(constructs.items())
                    if (new := moved(old))
                }
