"""What the motive stage remembers of the players: notes, voices, and where motives were."""

from bisect import bisect_left, insort
from collections.abc import Callable, Iterable
from math import log2, sqrt
from operator import attrgetter
from typing import NamedTuple

from motivic.align import Heard, History, Match, Model
from motivic.align.match import TOGETHER
from motivic.moment import Moment
from motivic.motives.motive import Motive
from motivic.note import Note

VOICE_NOTES = 1536
"""A voice keeps from this many notes to twice as many."""
MOST_FINDS = 2048
# A note that carries the tune on is at most this much softer than the last, and this far away.
MOST_VELOCITY_DROP = 8
WIDEST_LEAP = 7


END, PITCH = attrgetter("end"), attrgetter("pitch")


class Voice(Model):
    """Recent notes, one after another, as a model that later music can be aligned with."""

    def __init__(self, heard: list[Heard], *, drum: bool) -> None:
        super().__init__([(each.onset, each.pitch) for each in heard], drum=drum)
        self.heard = heard

    def add(self, heard: Heard) -> Voice:
        """Return the voice to go on with. A full one stays as it is, for those who follow it."""
        if len(self) == 2 * VOICE_NOTES:
            return Voice([*self.heard[VOICE_NOTES:], heard], drum=self.drum)
        self.heard.append(heard)
        self.append(heard.onset, heard.pitch)
        return self

    def boundary(self, place: int) -> float:
        return self.heard[place].boundary if place < len(self) else 1.0


class Find(NamedTuple):
    """When a motive was played."""

    start: float
    end: float
    motive: Motive

    def overlap(self, start: float, end: float) -> float:
        return min(end, self.end) - max(start, self.start)


class Player:
    def __init__(self, *, drum: bool) -> None:
        self.drum = drum
        self.history = History()
        self.voices: dict[int, Voice] = {}
        """By line."""
        self.tune = Voice([], drum=drum)
        """The melody line, mended. Themes are cut from it."""
        self._finds: list[Find] = []
        """In the order of their ends."""

    def hear(self, moment: Moment) -> list[Heard]:
        stroke, melody = self.history.add(moment.notes), None
        for heard in stroke:
            if (line := heard.note.line) is not None:
                voice = self.voices.get(line) or Voice([], drum=self.drum)
                heard.boundary = boundary(voice.heard, heard.note, moment.boundaries[heard.note])
                self.voices[line] = voice.add(heard)
                melody = heard if line == 0 else melody
        if sung := self._in_tune(stroke, melody, moment.t):
            phrase = moment.boundaries[sung.note] if sung is melody else 0.0
            sung.in_tune, sung.boundary = True, boundary(self.tune.heard, sung.note, phrase)
            self.tune = self.tune.add(sung)
        return stroke

    def has_gone_on_from(self, heard: Heard) -> bool:
        """Whether its line has had another note since."""
        line = heard.note.line
        return line is not None and self.voices[line].heard[-1] is not heard

    def mark(self, motive: Motive, match: Match) -> None:
        insort(self._finds, Find(match.start, match.end, motive), key=END)
        if len(self._finds) > MOST_FINDS:
            del self._finds[: MOST_FINDS // 4]

    def unmark(self, motive: Motive) -> None:
        self._finds = [find for find in self._finds if find.motive is not motive]

    def finds(self, start: float, end: float) -> list[Find]:
        """Those that overlap this time, but for passages that go on for a minute after it."""
        finds = self._finds
        ending = finds[bisect_left(finds, start, key=END) : bisect_left(finds, end + 60, key=END)]
        return [find for find in ending if find.start <= end]

    def _in_tune(self, stroke: list[Heard], melody: Heard | None, t: float) -> Heard | None:
        """A top note that carries the tune on is in it. A soft one under a held note is not."""
        if not self.tune or self.drum:
            return melody
        last, top = self.tune.heard[-1], max(stroke, key=PITCH)
        softest = last.note.velocity - MOST_VELOCITY_DROP
        is_near = abs(top.pitch - last.pitch) <= WIDEST_LEAP and top.note.velocity >= softest
        if is_near and last in top.links[:1]:
            return top
        if not melody or t == melody.note.onset:  # too soon to tell a held key from legato
            return melody
        is_under = melody.pitch < last.pitch - 2 and last in melody.links
        is_soft = melody.note.velocity <= softest - MOST_VELOCITY_DROP
        return None if is_under and is_soft and last.note.key_up is None else melody


class Ensemble:
    """All the players of a source."""

    def __init__(self, under_way: Callable[[int, float, float], Iterable[Find]]) -> None:
        self.players: dict[int, Player] = {}
        """By channel."""
        self._under_way = under_way

    def finds(self, channel: int, start: float, end: float) -> list[Find]:
        """A player's motives in this time, the others' sections, and whatever doubles it."""
        finds = list(self._under_way(channel, start, end))
        for other, player in self.players.items():
            finds += [
                find
                for find in player.finds(start, end)
                if other == channel or find.motive.section or abs(find.start - start) < TOGETHER
            ]
        return finds

    def texture(self, match: Match) -> list[Heard]:
        """All that anyone played during a match, or just its notes if the rest is forgotten."""
        start, end = match.start - TOGETHER, match.end + TOGETHER / 2
        notes = {heard for p in self.players.values() for heard in p.history.between(start, end)}
        return sorted(
            notes.union(match.notes), key=attrgetter("onset", "pitch", "note.onset", "note.pitch")
        )


def boundary(voice: list[Heard], note: Note, phrase: float) -> float:
    """How well a motive could begin on a voice's next note, given the probability of a phrase.

    Motives are smaller than phrases, so a faint boundary counts, as does a long note or a rest.
    Each is a separate chance, and the last two are at best an even one.
    """
    if not voice:
        return 1.0
    none, before = 1 - sqrt(phrase), voice[-1].note
    wait = note.onset - before.onset
    if len(voice) > 1 and wait > (last_wait := before.onset - voice[-2].onset) > 0:
        longer = min(1.0, log2(wait / last_wait) / 2)
        none *= 1 - longer / 2
        if before.key_up is not None:
            silent = (note.onset - before.key_up) / wait
            none *= 1 - min(1.0, max(0.0, 3 * (silent - 0.25))) * min(0.5, longer)
    return 1 - none
