"""All that one player has lately played, with what tells a voice from a coincidence."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from math import exp

from motivic.note import Note

MOST_STROKES = 4096
RATE_SECONDS = 4.0
"""A pitch's rate is averaged over about this long."""

# Each note is linked to the few recent notes that it most likely follows in one voice.
LINKS = 3
LINK_CANDIDATES = 16
LONGEST_LINK_SECONDS = 6.0
COST_PER_SEMITONE = 0.25
COST_PER_VELOCITY = 0.04
COST_PER_STROKE = 0.15
REST_COST = 2.0
"""For silence during the whole wait."""
SAME_LINE_BONUS = 2.0


@dataclass(slots=True, eq=False)
class Heard:
    """A note in a history."""

    note: Note
    onset: float
    """That of its chord, if that was rolled."""
    pitch: int
    """Or its pad."""
    stroke: int
    """How many strokes came before its own."""
    rate: float
    """How often its pitch had lately come, in notes a second."""
    links: list[Heard]
    """The notes that it may well follow in one voice, the likeliest first."""
    in_tune: bool = False
    """Whether it is in the tune."""
    boundary: float = 0.0
    """How well a motive could begin on it, from 0 to 1."""


class History:
    def __init__(self) -> None:
        self.strokes: dict[int, list[Heard]] = {}
        """By number."""
        self._count = 0
        self._rates = [(0.0, 0.0)] * 128
        """For each pitch, its rate when it last came, and that time."""
        self._candidates: list[Heard] = []
        self._previews: dict[Note, Heard] = {}

    def add(self, notes: list[Note]) -> list[Heard]:
        stroke, candidates = [], self._candidates
        for note in notes:
            onset, pitch = note.onset + note.roll, note.sound
            rate = self._rate(pitch, onset)
            self._rates[pitch] = rate + 1 / RATE_SECONDS, onset
            if heard := self._previews.get(note):  # which a match may hold already
                heard.onset, heard.links, heard.in_tune = onset, self._links(note), False
            stroke.append(heard or Heard(note, onset, pitch, self._count, rate, self._links(note)))
        self._previews.clear()
        self.strokes[self._count] = stroke
        self._count += 1
        for heard in self.strokes.pop(self._count - MOST_STROKES, ()):
            heard.links = []  # or each note would keep all the earlier ones alive
        candidates += stroke
        while len(candidates) > LINK_CANDIDATES:
            candidates.remove(min(candidates[: LINK_CANDIDATES // 2], key=_lasts_until))
        return stroke

    def preview(self, note: Note) -> Heard:
        """A note whose stroke is still open, and which so has no line yet."""
        rate = self._rate(note.sound, note.onset)
        heard = Heard(note, note.onset, note.sound, self._count, rate, self._links(note))
        self._previews[note] = heard
        return heard

    def between(self, start: float, end: float) -> Iterator[Heard]:
        """The notes of the strokes that began in this time."""
        numbers, strokes = range(self._count - len(self.strokes), self._count), self.strokes
        for number in numbers[bisect_left(numbers, start, key=lambda n: strokes[n][0].onset) :]:
            if strokes[number][0].onset > end:
                return
            yield from strokes[number]

    def _rate(self, pitch: int, t: float) -> float:
        rate, then = self._rates[pitch]
        return rate * exp((then - t) / RATE_SECONDS)

    def _links(self, note: Note) -> list[Heard]:
        onset, pitch, velocity, line = note.onset + note.roll, note.sound, note.velocity, note.line
        costs: dict[Heard, float] = {}
        for heard in reversed(self._candidates):
            if 0 < (wait := onset - heard.onset) < LONGEST_LINK_SECONDS:
                other = heard.note
                cost = (
                    COST_PER_SEMITONE * abs(pitch - heard.pitch)
                    + COST_PER_VELOCITY * abs(velocity - other.velocity)
                    + COST_PER_STROKE * (self._count - heard.stroke)
                )
                if other.key_up is not None and other.key_up < onset:
                    cost += REST_COST * (onset - other.key_up) / wait
                if other.line == line and line is not None:
                    cost -= SAME_LINE_BONUS / 2 if line else SAME_LINE_BONUS
                    line = None
                costs[heard] = cost
        return sorted(costs, key=costs.__getitem__)[:LINKS]


def _lasts_until(heard: Heard) -> float:
    """A long note, or one of the melody, outlasts the quick ones that accompany it."""
    note = heard.note
    return (heard.onset + LONGEST_LINK_SECONDS if note.key_up is None else note.key_up) + (
        note.line == 0
    )
