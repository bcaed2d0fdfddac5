"""Chooses which note of a stroke, if any, carries the tune.

A solo is all tune. Otherwise boosted trees rate the stroke's highest note, and its loudest, against
what the tune and the accompaniment have lately been doing. `tests/training/melody.py` trains them
through this same code.
"""

import math
from pathlib import Path

from motivic import trees
from motivic.lines.texture import LONGEST_HOLD, Texture
from motivic.note import Note

MODEL = Path(__file__).with_name("melody.json")
FEATURES = (
    "pitch",
    "stroke_size",
    "under_top",
    "over_next_below",
    "over_ceiling",
    "over_highest_held",
    "highest_held_age",
    "polyphony",
    "louder_than_stroke",
    "louder_than_tune",
    "louder_than_backing",
    "louder_than_last_tune_note",
    "tune_step",
    "over_tune_register",
    "since_tune",
    "since_tune_in_its_pace",
    "tune_rest",
    "tune_certainty",
    "backing_step",
    "over_backing_register",
    "since_pitch_in_tune",
    "since_pitch_in_backing",
)
LONG_AGO = 30.0
NOTHING_BELOW = 60
STANDS_OUT = 6
"""How much louder than the top note an inner one must be, to be considered."""
LONGEST_REST = 12.0
"""Seconds after which the accompaniment is all there is, and its top is taken for the tune."""
CEILING_FALL = 4.0
"""Semitones a second by which the memory of the highest recent note sinks."""
RATE = 0.2
"""How far each note pulls the running means."""


class _Layer:
    """What the tune, or the top of the accompaniment, has been doing."""

    __slots__ = ("last", "pace", "played", "register", "touch")

    def __init__(self, last: Note) -> None:
        self.last = last
        self.register, self.touch, self.pace = float(last.pitch), float(last.velocity), 0.5
        self.played = [-math.inf] * 128
        """When it last had each pitch."""

    def add(self, note: Note) -> None:
        self.register += RATE * (note.pitch - self.register)
        self.touch += RATE * (note.velocity - self.touch)
        self.pace += RATE * (min(note.onset - self.last.onset, 2.0) - self.pace)
        self.played[note.pitch] = note.onset
        self.last = note


class Melody:
    def __init__(self) -> None:
        self._texture = Texture()
        self._tune: _Layer | None = None
        self._backing: _Layer | None = None
        self._certainty = 0.0
        self._ceiling = -math.inf
        """The highest recent pitch, plus what it would have sunk since time zero."""
        self._log_odds = trees.load(MODEL).log_odds

    def choose(self, stroke: list[Note], now: float) -> Note | None:
        """Take the next stroke, sorted by pitch."""
        self._texture.hear(stroke, now)
        tune, top = self._tune, stroke[-1]
        chosen: Note | None = top
        if tune is None:
            tune = self._tune = _Layer(top)
        elif not self._texture.is_solo and now - tune.last.onset < LONGEST_REST:
            chosen = self._best(stroke, tune, now)
        self._ceiling = max(self._ceiling, top.pitch + CEILING_FALL * now)
        if chosen:
            tune.add(chosen)
        if chosen is not top or len(stroke) > 1:
            highest = stroke[-2] if chosen is top else top
            backing = self._backing = self._backing or _Layer(highest)
            backing.add(highest)
            for note in stroke:
                if note is not chosen:
                    backing.played[note.pitch] = now
        return chosen

    def rate(self, note: Note, row: tuple[float, ...]) -> float:
        """The log-odds that the note, described by `FEATURES`, is in the tune."""
        return self._log_odds(row)

    def _best(self, stroke: list[Note], tune: _Layer, now: float) -> Note | None:
        best = top = stroke[-1]
        loudest, others = top, 0
        for note in stroke[:-1]:
            if note.velocity >= others:
                loudest, others = note, note.velocity
        odds = self.rate(top, self._describe(stroke, -1, others or top.velocity, tune, now))
        if others >= top.velocity + STANDS_OUT and odds < 2:
            row = self._describe(stroke, stroke.index(loudest), top.velocity, tune, now)
            if (rival := self.rate(loudest, row)) > odds:
                best, odds = loudest, rival
        if odds < 0:
            return None
        self._certainty = odds
        return best

    def _describe(
        self, stroke: list[Note], index: int, rival_touch: int, tune: _Layer, now: float
    ) -> tuple[float, ...]:
        note, last = stroke[index], tune.last
        pitch, velocity = note.pitch, note.velocity
        backing = self._backing or tune
        held_pitch, held_onset = pitch - NOTHING_BELOW, now
        for held in self._texture.held:
            if held.pitch > held_pitch:
                held_pitch, held_onset = held.pitch, held.onset
        since = now - last.onset
        in_tune, in_backing = now - tune.played[pitch], now - backing.played[pitch]
        return (
            pitch,
            len(stroke),
            stroke[-1].pitch - pitch,
            NOTHING_BELOW if note is stroke[0] else pitch - stroke[index - 1].pitch,
            pitch + CEILING_FALL * now - self._ceiling,
            pitch - held_pitch,
            now - held_onset,
            self._texture.polyphony,
            velocity - rival_touch,
            velocity - tune.touch,
            velocity - backing.touch,
            velocity - last.velocity,
            pitch - last.pitch,
            pitch - tune.register,
            since,
            since / (tune.pace + 0.01),
            -1.0
            if last.key_up is None and since < LONGEST_HOLD
            else now - (last.key_up or last.onset),
            self._certainty,
            pitch - backing.last.pitch,
            pitch - backing.register,
            in_tune if in_tune < LONG_AGO else LONG_AGO,
            in_backing if in_backing < LONG_AGO else LONG_AGO,
        )
