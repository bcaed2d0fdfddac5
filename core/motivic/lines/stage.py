"""The stage that gives each note its line, and announces it."""

from itertools import pairwise

from motivic import events
from motivic.lines.drums import main_pad
from motivic.lines.melody import Rater, shipped_rater
from motivic.lines.part import MELODY, Part
from motivic.lines.settings import LineSettings
from motivic.moment import Moment
from motivic.note import Note
from motivic.stage import Stage

GRACE_OVERLAP_SECONDS = 0.015
"""Notes may overlap by this and still be one after another, not a chord."""


class Lines(Stage):
    def __init__(
        self, settings: LineSettings, emit: events.Emit, rate: Rater | None = None
    ) -> None:
        """Training passes `rate`, to see what the melody model is asked and answer in its place."""
        self._settings, self._emit, self._rate = settings, emit, rate or shipped_rater()
        self._parts: dict[int, Part] = {}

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
            main_pad(stroke).line = MELODY
            return False
        part = self._parts.get(first.channel)
        if part is None or part.is_stale(t):
            part = self._parts[first.channel] = Part(self._settings, self._rate)
        if first.key_up is not None and _are_grace_notes(stroke):
            for note in stroke:
                part.assign([note])
        else:
            part.assign(stroke)
        return not part.melody.texture.is_solo


def _are_grace_notes(stroke: list[Note]) -> bool:
    """Whether they came one after another, though quickly enough to share a chord window."""
    return all(
        a.key_up is not None and a.onset < b.onset and a.key_up <= b.onset + GRACE_OVERLAP_SECONDS
        for a, b in pairwise(stroke)
    )
