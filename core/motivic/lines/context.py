"""What has lately been played, and the features by which a new note is compared with it.

The tune and the backing follow earlier choices, which may have been wrong. The prominent notes,
high and loud, do not depend on any choice, and so give a lost tune a way back.
"""

import math

from motivic.lines.texture import LONGEST_HOLD, Texture
from motivic.note import Note
from motivic.trees import logistic

FEATURES = (
    *("pitch", "velocity", "stroke_size", "under_top", "over_next_below", "over_rival_touch"),
    *("polyphony", "raggedness", "keys_held", "over_highest_held", "highest_held_age"),
    *("over_ceiling", "touch_spread"),
    *("tune_step", "tune_touch_step", "tune_age", "tune_age_in_its_pace", "tune_rest"),
    *("over_tune_register", "over_tune_touch", "over_usual_register", "over_usual_touch"),
    *("tune_unevenness", "tune_detachment", "tune_contrast", "tune_weight", "tune_certainty"),
    *("backing_step", "backing_age", "over_backing_register", "over_backing_touch"),
    *("backing_detachment", "pitch_age_in_tune", "pitch_age_in_backing", "pitch_share"),
    *("prominent_step", "prominent_age", "prominent_rest", "over_prominent_register"),
    *("over_prominent_touch", "neighbour_age", "neighbour_rest", "neighbour_odds"),
)
LONG_AGO = 30.0
NOTHING_BELOW = 60
CEILING_FALL = 4.0
"""Semitones a second by which the memory of the highest recent note sinks."""
RECENT, SLOW, USUAL = 0.2, 0.05, 0.007
"""How far each note pulls the running means."""
DETACHED = 0.02
"""Seconds between a key's rise and the next note, from which the two are not joined."""
NEAR = 3
"""Semitones within which an earlier note is a neighbour."""
UNLIKELY = -5.0
"""The log-odds of a note that was not rated."""


class Layer:
    """Running means over one strand of the music."""

    def __init__(self, first: Note) -> None:
        self.last = first
        self.register = self.usual_register = float(first.pitch)
        self.touch = self.usual_touch = float(first.velocity)
        self.pace, self.unevenness, self.detachment = 0.5, 0.0, 0.0
        self.weight = 0.01
        """How much has gone into the usual values."""
        self.played = [-math.inf] * 128
        """When it last had each pitch."""

    def add(self, note: Note, weight: float) -> None:
        last, self.last = self.last, note
        pitch, velocity, onset = note.pitch, note.velocity, note.onset
        self.played[pitch] = onset
        self.register += RECENT * weight * (pitch - self.register)
        self.touch += RECENT * weight * (velocity - self.touch)
        self.pace += RECENT * (min(onset - last.onset, 2.0) - self.pace)
        self.unevenness += 2 * SLOW * (abs(velocity - last.velocity) - self.unevenness)
        self.detachment += 2 * SLOW * ((_rest(last, onset) > DETACHED) - self.detachment)
        self.weight += weight - USUAL * self.weight
        share = weight / self.weight
        self.usual_register += share * (pitch - self.usual_register)
        self.usual_touch += share * (velocity - self.usual_touch)


class Context:
    def __init__(self, first: Note, texture: Texture) -> None:
        self._texture = texture
        self.tune, self._backing = Layer(first), Layer(first)
        self._certainty = 0.0
        self._shares = [0.5] * 128
        """For each pitch, how often it has been the tune's."""
        self._neighbours = [(first, UNLIKELY)] * (128 + 2 * NEAR)
        """For each pitch, the latest note near it, and that note's log-odds."""
        self._ceiling = -math.inf
        """The highest recent pitch, plus all that it would have sunk since time zero."""
        self._prominent = first
        self._touch_spread = 0.0
        """Nothing at all for a score or an organ, where touch says nothing."""
        self._top_pitch = self._prominent_pitch = float(first.pitch)
        self._top_touch = self._prominent_touch = float(first.velocity)

    def add(self, stroke: list[Note], best: Note, odds: float, now: float) -> None:
        """Take a stroke whose likeliest note has these log-odds of being in the tune."""
        top, chosen, chance = stroke[-1], best if odds >= 0 else None, logistic(odds)
        if chosen:
            self.tune.add(chosen, chance * chance)
            self._certainty += RECENT * (odds - self._certainty)
        if chosen is not top:
            self._backing.add(top, 1.0)
        elif len(stroke) > 1:
            self._backing.add(stroke[-2], 1.0)
        shares = self._shares
        for note in stroke:
            pitch = note.pitch
            shares[pitch] += 2 * SLOW * ((note is best) * chance - shares[pitch])
            neighbour = (note, odds if note is best else UNLIKELY)
            self._neighbours[pitch : pitch + 2 * NEAR + 1] = [neighbour] * (2 * NEAR + 1)
            if note is not chosen:
                self._backing.played[pitch] = now
        self._follow_prominent(stroke, now)

    def _follow_prominent(self, stroke: list[Note], now: float) -> None:
        top = stroke[-1]
        self._ceiling = max(self._ceiling, top.pitch + CEILING_FALL * now)
        self._top_pitch += SLOW * (top.pitch - self._top_pitch)
        self._top_touch += SLOW * (top.velocity - self._top_touch)
        spread = abs(stroke[0].velocity - self._top_touch)
        self._touch_spread += SLOW * (spread - self._touch_spread)
        for note in reversed(stroke):
            if note.pitch < self._top_pitch - NEAR:
                break
            if note.velocity >= self._top_touch - 0.5:
                self._prominent = note
                self._prominent_pitch += SLOW * (note.pitch - self._prominent_pitch)
                self._prominent_touch += SLOW * (note.velocity - self._prominent_touch)
                break

    def describe(
        self, stroke: list[Note], index: int, rival_touch: int, now: float
    ) -> tuple[float, ...]:
        """The `FEATURES` of one note of a stroke that has not been added yet."""
        note, tune, backing, prominent = stroke[index], self.tune, self._backing, self._prominent
        pitch, velocity, last = note.pitch, note.velocity, tune.last
        held_pitch, held_onset = pitch - NOTHING_BELOW, now
        for held in self._texture.held:
            if held.pitch > held_pitch:
                held_pitch, held_onset = held.pitch, held.onset
        neighbour, neighbour_odds = self._neighbours[pitch + NEAR]
        return (
            pitch,
            velocity,
            len(stroke),
            stroke[-1].pitch - pitch,
            NOTHING_BELOW if note is stroke[0] else pitch - stroke[index - 1].pitch,
            velocity - rival_touch,
            self._texture.polyphony,
            self._texture.raggedness,
            len(self._texture.held),
            pitch - held_pitch,
            now - held_onset,
            pitch + CEILING_FALL * now - self._ceiling,
            self._touch_spread,
            pitch - last.pitch,
            velocity - last.velocity,
            now - last.onset,
            (now - last.onset) / (tune.pace + 0.01),
            _rest(last, now),
            pitch - tune.register,
            velocity - tune.touch,
            pitch - tune.usual_register,
            velocity - tune.usual_touch,
            tune.unevenness,
            tune.detachment,
            tune.usual_touch - backing.usual_touch,
            tune.weight,
            self._certainty,
            pitch - backing.last.pitch,
            now - backing.last.onset,
            pitch - backing.register,
            velocity - backing.touch,
            backing.detachment,
            min(now - tune.played[pitch], LONG_AGO),
            min(now - backing.played[pitch], LONG_AGO),
            self._shares[pitch],
            pitch - prominent.pitch,
            now - prominent.onset,
            _rest(prominent, now),
            pitch - self._prominent_pitch,
            velocity - self._prominent_touch,
            now - neighbour.onset,
            _rest(neighbour, now),
            neighbour_odds,
        )


def _rest(note: Note, now: float) -> float:
    """Seconds since the note's key came up, or -1 while it is held."""
    if note.key_up is not None:
        return now - note.key_up
    return -1.0 if now - note.onset < LONGEST_HOLD else now - note.onset
