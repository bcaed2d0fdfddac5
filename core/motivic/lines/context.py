"""What has lately been played, and the features by which a new note is compared with it.

The tune and the backing follow earlier choices, which may have been wrong. The prominent notes,
high and loud, do not depend on any choice, and so give a lost tune a way back.
"""

import math

from motivic.lines.habits import Habits
from motivic.lines.layers import FAST_RATE, Layer, Tune, rest
from motivic.lines.texture import Texture
from motivic.note import Note
from motivic.trees import logistic

FEATURES = (
    *("pitch", "stroke_size", "within_octave", "under_top", "over_next_below", "over_rival_touch"),
    *("polyphony", "raggedness", "keys_held", "over_highest_held", "highest_held_age"),
    *("nearest_held", "over_ceiling", "touch_spread"),
    *("tune_step", "tune_leap", "tune_age", "tune_age_in_its_pace", "tune_rest"),
    *("over_tune_register", "over_tune_touch", "over_usual_touch"),
    *("register_in_its_spread", "touch_in_its_spread", "tune_length"),
    *("tune_unevenness", "tune_detachment", "tune_contrast", "tune_weight", "tune_certainty"),
    *("sure_step", "sure_age"),
    *("backing_step", "backing_age", "over_backing_register", "over_backing_touch"),
    *("backing_detachment", "pitch_age_in_tune", "pitch_age_in_backing"),
    *("prominent_step", "prominent_rest", "over_prominent_touch"),
    *("neighbour_age", "neighbour_rest", "neighbour_odds"),
    *("pitch_habit", "step_habit", "figure_odds", "touch_habit"),
    *("age", "velocity", "last_length", "neighbour_touch", "neighbour_length"),
)

# What the features hold where there is no note to compare with.
LONG_AGO_SECONDS = 30.0
FAR_SEMITONES = 60
UNRATED_LOG_ODDS = -5.0

CEILING_SEMITONES_PER_SECOND = 4.0
"""How fast the memory of the highest recent note sinks."""
NEIGHBOUR_SEMITONES = 3
NEIGHBOURHOOD = 2 * NEIGHBOUR_SEMITONES + 1
OCTAVE = 12
SURE_LOG_ODDS = 2.0
"""From these on, a choice is seldom wrong."""
TOP_RATE = 0.05
"""How far each stroke pulls the running means of the top and prominent notes."""


class Context:
    def __init__(self, first: Note, texture: Texture) -> None:
        self._texture = texture
        self.tune, self._backing = Tune(first), Layer(first)
        self._habits = Habits()
        self._began = first.onset
        self._sure = first
        """The latest note that was surely the tune's."""
        self._certainty = 0.0
        self._neighbours = [(first, UNRATED_LOG_ODDS)] * (128 + 2 * NEIGHBOUR_SEMITONES)
        """For each pitch, the latest note near it, and that note's log-odds."""
        self._ceiling = -math.inf
        """The highest recent pitch, plus all that it would have sunk since time zero."""
        self._prominent = first
        self._touch_spread = 0.0
        """0 for a score or an organ, whose velocities are all alike."""
        self._top_pitch = float(first.pitch)
        self._top_touch = self._prominent_touch = float(first.velocity)

    def add(self, stroke: list[Note], best: Note, odds: float, now: float) -> None:
        """Take a stroke whose likeliest note has these log-odds of being in the tune."""
        top, chosen = stroke[-1], best if odds >= 0 else None
        self._habits.add_figure(top.pitch, odds)
        if chosen:
            weight = logistic(odds) ** 2
            self._habits.add_to_tune(chosen.pitch, weight)
            self.tune.add(chosen, weight)
            self._certainty += FAST_RATE * (odds - self._certainty)
            if odds >= SURE_LOG_ODDS:
                self._sure = chosen
        if chosen is not top:
            self._backing.add(top, 1.0)
        elif len(stroke) > 1:
            self._backing.add(stroke[-2], 1.0)
        for note in stroke:
            pitch = note.pitch
            neighbour = (note, odds if note is best else UNRATED_LOG_ODDS)
            self._neighbours[pitch : pitch + NEIGHBOURHOOD] = [neighbour] * NEIGHBOURHOOD
            self._habits.add_touch(note.velocity, note is chosen)
            if note is not chosen:
                self._backing.played[pitch] = now
        self._follow_prominent(stroke, now)

    def _follow_prominent(self, stroke: list[Note], now: float) -> None:
        top = stroke[-1]
        if (height := top.pitch + CEILING_SEMITONES_PER_SECOND * now) > self._ceiling:
            self._ceiling = height
        self._top_pitch += TOP_RATE * (top.pitch - self._top_pitch)
        self._top_touch += TOP_RATE * (top.velocity - self._top_touch)
        spread = abs(stroke[0].velocity - self._top_touch)
        self._touch_spread += TOP_RATE * (spread - self._touch_spread)
        for note in reversed(stroke):
            if note.pitch < self._top_pitch - NEIGHBOUR_SEMITONES:
                break
            if note.velocity >= self._top_touch - 0.5:
                self._prominent = note
                self._prominent_touch += TOP_RATE * (note.velocity - self._prominent_touch)
                break

    def describe(
        self, stroke: list[Note], index: int, rival_touch: int, now: float
    ) -> tuple[float, ...]:
        """The `FEATURES` of one note of a stroke that has not been added yet."""
        note, tune, backing, prominent = stroke[index], self.tune, self._backing, self._prominent
        pitch, velocity, last = note.pitch, note.velocity, tune.last
        held_pitch, held_onset = pitch - FAR_SEMITONES, now
        nearest, long_ago = FAR_SEMITONES, now - LONG_AGO_SECONDS
        for key in self._texture.held:
            held = key.note
            if held is not last and (distance := abs(held.pitch - pitch)) < nearest:
                nearest = distance
            if held.pitch > held_pitch:
                held_pitch, held_onset = held.pitch, held.onset
        within_octave = 0
        for other in stroke:
            if -OCTAVE <= other.pitch - pitch <= OCTAVE:
                within_octave += 1
        neighbour, neighbour_odds = self._neighbours[pitch + NEIGHBOUR_SEMITONES]

        return (
            pitch,
            len(stroke),
            within_octave,
            stroke[-1].pitch - pitch,
            FAR_SEMITONES if note is stroke[0] else pitch - stroke[index - 1].pitch,
            velocity - rival_touch,
            self._texture.polyphony,
            self._texture.raggedness,
            len(self._texture.held),
            pitch - held_pitch,
            now - held_onset,
            nearest,
            pitch + CEILING_SEMITONES_PER_SECOND * now - self._ceiling,
            self._touch_spread,
            pitch - last.pitch,
            abs(pitch - last.pitch),
            now - last.onset,
            (now - last.onset) / (tune.pace + 0.01),
            rest(last, now),
            pitch - tune.register,
            velocity - tune.touch,
            velocity - tune.usual_touch,
            (pitch - tune.usual_register) / (tune.register_spread + 1),
            (velocity - tune.usual_touch) / (tune.touch_spread + 1),
            tune.usual_length,
            tune.unevenness,
            tune.detachment,
            tune.usual_touch - backing.usual_touch,
            tune.weight,
            self._certainty,
            pitch - self._sure.pitch,
            now - self._sure.onset,
            pitch - backing.last.pitch,
            now - backing.last.onset,
            pitch - backing.register,
            velocity - backing.touch,
            backing.detachment,
            now - tune.played[pitch] if tune.played[pitch] > long_ago else LONG_AGO_SECONDS,
            now - backing.played[pitch] if backing.played[pitch] > long_ago else LONG_AGO_SECONDS,
            pitch - prominent.pitch,
            rest(prominent, now),
            velocity - self._prominent_touch,
            now - neighbour.onset,
            rest(neighbour, now),
            neighbour_odds,
            *self._habits.describe(pitch, velocity),
            now - self._began,
            velocity,
            last.held_until(now) - last.onset,
            velocity - neighbour.velocity,
            neighbour.held_until(now) - neighbour.onset,
        )
