"""Finds the channels that only double another, as a layered keyboard's second sound does.

One that enters in unison with another is its layer, until it plays a note of its own. So is one in
octaves, but only if both enter together, since a new voice may well be an octave from an old.
"""

import math
from collections import defaultdict, deque
from collections.abc import Iterable

from motivic.moment import SAME_ONSET
from motivic.note import Note

ENTRY_REST_SECONDS = 10.0
"""After which a channel enters anew."""
MOST_AHEAD_SECONDS = 0.005
"""By which a layer's note may come before the one that it doubles."""
RECENT_NOTES = 24


class Doubling:
    def __init__(self) -> None:
        self._struck: dict[int, deque[Note]] = defaultdict(lambda: deque(maxlen=RECENT_NOTES))
        self._latest: dict[int, list[Note]] = {}
        self._entries: dict[int, list[Note]] = {}
        """By channel: its recent notes, its last stroke of its own, and the one it entered with."""
        self._layers: dict[int, tuple[int, int]] = {}
        """For each, the channel that it doubles, and at how many semitones."""

    def strike(self, note: Note) -> None:
        self._struck[note.channel].append(note)

    def has_leader(self, channel: int) -> bool:
        return channel in self._layers

    def is_layer(self, stroke: list[Note], waiting: Iterable[list[Note]], t: float) -> bool:
        channel = stroke[0].channel
        if channel in self._layers and self._goes_on(stroke, t):
            return True
        self._layers.pop(channel, None)
        if self._is_entering(stroke[0]):
            if self._finds_leader(stroke, waiting):
                return True
            self._entries[channel] = stroke
        self._latest[channel] = stroke
        return False

    def _goes_on(self, stroke: list[Note], t: float) -> bool:
        """Note by note, since the two need not be cut into the same strokes."""
        leader, shift = self._layers[stroke[0].channel]
        return all(
            any(
                note.pitch == its.pitch + shift and abs(note.onset - its.onset) <= SAME_ONSET
                for its in reversed(self._struck[leader])
            )
            for note in stroke
            if note is stroke[0] or note.onset < t - MOST_AHEAD_SECONDS
        )

    def _finds_leader(self, stroke: list[Note], waiting: Iterable[list[Note]]) -> bool:
        """Of two that enter together, the lower is the layer, or else the later channel."""
        rivals = [
            other
            for other in waiting
            if other[0].channel not in self._layers
            and (not self._is_entering(other[0]) or _rank(other) > _rank(stroke))
        ]
        for other in (*self._latest.values(), *rivals):
            its = other[0]
            if (shift := _shift(stroke, other)) is not None:
                new = self._is_entering(its) or self._entries[its.channel] is other
                if shift == 0 or (new and not its.drum and shift % 12 == 0):
                    self._layers[stroke[0].channel] = its.channel, shift
                    return True
        return False

    def _is_entering(self, note: Note) -> bool:
        latest = self._latest.get(note.channel)
        return note.onset - (latest[0].onset if latest else -math.inf) > ENTRY_REST_SECONDS


def _rank(stroke: list[Note]) -> tuple[int, int]:
    return max([note.pitch for note in stroke]), -stroke[0].channel


def _shift(stroke: list[Note], other: list[Note]) -> int | None:
    """The semitones by which one is the other, if it is."""
    first, its = stroke[0], other[0]
    if (len(stroke), first.drum) != (len(other), its.drum):
        return None
    pitches = (sorted([note.pitch for note in notes]) for notes in (stroke, other))
    shift, *others = {a - b for a, b in zip(*pitches, strict=True)}
    return None if others or abs(first.onset - its.onset) > SAME_ONSET else shift
