"""Melodies for the tests, and a way to play them to the phrase stage alone."""

import math

from motivic.moment import Moment
from motivic.note import Note
from motivic.phrases import Phrases, PhraseSettings

TWINKLE = [
    [(pitch, 2 if i == 6 else 1) for i, pitch in enumerate(line)]
    for line in (
        (60, 60, 67, 67, 69, 69, 67),
        (65, 65, 64, 64, 62, 62, 60),
        (67, 67, 65, 65, 64, 64, 62),
        (67, 67, 65, 65, 64, 64, 62),
        (60, 60, 67, 67, 69, 69, 67),
        (65, 65, 64, 64, 62, 62, 60),
    )
]
"""Six phrases of seven notes, as (pitch, beats)."""


def notes_of(phrases, beat=0.4, start=0.0, **fields):
    notes = []
    for pitch, beats in (note for phrase in phrases for note in phrase):
        end = start + beats * beat
        own = {"channel": 1, "line": 0, "key_up": end, "end": end}
        notes.append(Note(start, pitch, 80, **own | fields))
        start = end
    return notes


class Listener:
    def __init__(self, sensitivity=0.5, models=None):
        self.said, self.chances = [], {}
        settings = PhraseSettings(sensitivity=sensitivity)
        self.stage = Phrases(settings, self.said.append, models=models)

    def wait(self, until=math.inf):
        while self.stage.deadline <= until and self.stage.deadline < math.inf:
            self.stage.fire(self.stage.deadline)
        return self

    def play(self, notes):
        for note in notes:
            moment = Moment(note.onset, [note], voices=[note])
            self.wait(note.onset).stage.hear(moment)
            self.chances |= moment.boundaries
        return self

    def of_type(self, kind):
        return [event for event in self.said if event.type == kind]

    def starts(self, notes, level="phrase"):
        """The indices of those of these notes that were said to begin a phrase."""
        said = {(e.onset, e.pitch) for e in self.of_type("boundary") if e.level == level}
        return [i for i, note in enumerate(notes) if (note.onset, note.pitch) in said]
