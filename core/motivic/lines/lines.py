"""The stage that gives each note its line, and announces it."""

from collections.abc import Callable
from itertools import pairwise

from motivic import events
from motivic.lines.drums import telling_pad
from motivic.lines.melody import Melody
from motivic.lines.part import MELODY, Part
from motivic.lines.settings import LineSettings
from motivic.moment import Moment
from motivic.note import Note
from motivic.stage import Stage

GRACE_OVERLAP = 0.015
"""Seconds by which notes may overlap and still be one after another, not a chord."""


class Lines(Stage):
    def __init__(
        self, settings: LineSettings, emit: events.Emit, melody: Callable[[], Melody] = Melody
    ) -> None:
        self._settings, self._emit, self._melody = settings, emit, melody
        self._parts: dict[int, Part] = {}
        melody()  # Loads its model now, so that the first note does not wait for it.

    def hear(self, moment: Moment) -> None:
        stroke, voices = moment.notes, moment.voices
        moment.accompanied = self._assign(stroke, moment.t)
        for note in stroke:
            if note.line is not None:
                voices.append(note)
            self._emit(note.announcement(moment.t))
        if len(voices) > 1:
            voices.sort(key=lambda note: -(note.line or 0))

    def _assign(self, stroke: list[Note], t: float) -> bool:
        """Returns whether the player has more than one voice."""
        first = stroke[0]
        if first.drum:
            telling_pad(stroke).line = MELODY
            return False
        part = self._parts.get(first.channel)
        if part is None or part.is_stale(t):
            part = self._parts[first.channel] = Part(self._settings, self._melody())
        if first.key_up is not None and _is_a_run(stroke):
            for note in stroke:
                part.assign([note])
        else:
            part.assign(stroke)
        return not part.melody.texture.is_solo


def _is_a_run(stroke: list[Note]) -> bool:
    """Grace notes can be quick enough to share a window."""
    return all(
        a.key_up is not None and a.onset < b.onset and a.key_up <= b.onset + GRACE_OVERLAP
        for a, b in pairwise(stroke)
    )
