"""Finds the channels that only double another, as a layered keyboard's second sound does.

One that enters in unison with another is its layer, until it plays a note of its own. So is one in
octaves, but only if both enter together, since a new voice may well be an octave from an old.
"""

import math
from collections.abc import Mapping

from motivic.moment import SAME_ONSET
from motivic.note import Note

ENTRY = 10.0
"""Seconds of rest after which a channel enters anew."""


class Doubling:
    def __init__(self) -> None:
        self._latest: dict[int, list[Note]] = {}
        self._entries: dict[int, list[Note]] = {}
        """By channel, its last stroke of its own, and the one that it entered with."""
        self._layers: set[int] = set()

    def is_layer(self, stroke: list[Note], waiting: Mapping[int, list[Note]]) -> bool:
        """Of two that enter together, the lower is the layer, or else the later channel."""
        first = stroke[0]
        if self._is_entering(first):
            rivals = [
                other
                for other in waiting.values()
                if not self._is_entering(other[0]) or self._rank(other) > self._rank(stroke)
            ]
            for other in (*self._latest.values(), *rivals):
                new = self._is_entering(other[0]) or self._entries[other[0].channel] is other
                if _doubles(stroke, other, octaves=new or first.channel in self._layers):
                    self._layers.add(first.channel)
                    return True
            self._entries[first.channel] = stroke
        self._layers.discard(first.channel)
        self._latest[first.channel] = stroke
        return False

    def _is_entering(self, note: Note) -> bool:
        latest = self._latest.get(note.channel)
        return note.onset - (latest[0].onset if latest else -math.inf) > ENTRY

    def _rank(self, stroke: list[Note]) -> tuple[bool, int, int]:
        channel = stroke[0].channel
        return channel not in self._layers, max([note.pitch for note in stroke]), -channel


def _doubles(stroke: list[Note], other: list[Note], *, octaves: bool) -> bool:
    first, its = stroke[0], other[0]
    if len(stroke) != len(other) or abs(first.onset - its.onset) > SAME_ONSET:
        return False
    pitches = (sorted([note.pitch for note in notes]) for notes in (stroke, other))
    shift, *others = {a - b for a, b in zip(*pitches, strict=True)}
    if octaves and not its.drum:
        shift %= 12
    return first.drum == its.drum and not others and not shift
