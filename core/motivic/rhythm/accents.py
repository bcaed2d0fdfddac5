"""How strongly each onset suggests a beat, as log-odds above those of the recent onsets.

An onset is rated at once, and again at the next one, when its length is known.
"""

from collections import deque
from math import inf, log, log1p

from motivic.floor import Floor
from motivic.note import Note, loudest
from motivic.pads import KICKS, SNARES
from motivic.tonality import STEP

SIZE, TOUCH, DEPTH, NEW_PITCH, WAIT, DRUM, KICK = 1.2, 0.045, 0.1, 0.45, 0.5, 0.015, 0.013
"""What counts at once: the log of the number of notes, each unit of velocity, each semitone of
depth, each pitch class not heard for a second, the log of the wait before, and each unit of
velocity on a kick or a snare, and on a kick again."""
LENGTH, HELD, BASS_HELD, PEDAL, LEAP = 1.3, 1.0, 0.85, 0.7, 0.7
"""What counts later: the log of the wait after, that of the keys still down, the lowest being among
them, a change of pedal, and a leap away."""
MOST_TOUCH, ABOVE_FLOOR, BELOW_FLOOR = 20, 18, 6
"""Velocity and depth count up to these limits."""
HIGHEST_BASS = 84
RECENT, USUAL = 0.22, 0.024
"""How far each onset pulls the means of touch and wait, and those of the ratings."""
FIRST_WAIT = 0.25


class Accents:
    def __init__(self) -> None:
        self._notes: list[Note] = []
        """Those of the latest onset."""
        self._earlier: deque[Note] = deque(maxlen=12)
        self._struck = [-inf] * 12
        """When each pitch class last was."""
        self._floor, self._touch, self._log_wait = Floor(HIGHEST_BASS), 0.0, log(FIRST_WAIT)
        self._wait = FIRST_WAIT
        self._onsets = 0
        self._rating = self._usual_at_once = self._usual_later = 0.0

    def begin(self, notes: list[Note], wait: float) -> float:
        """Rate a new onset, `wait` seconds after the last."""
        if not self._onsets:
            self._touch, wait = notes[0].velocity, FIRST_WAIT
        self._notes, self._wait = notes.copy(), wait
        self._rating = self._rate()
        self._onsets += 1
        return self._rating - self._usual_at_once if self._onsets > 1 else 0.0

    def add(self, notes: list[Note]) -> None:
        """Other players have struck with it."""
        self._notes += notes

    def end(self, following: list[Note]) -> float:
        """Rate the latest onset again, as the next is heard."""
        notes, rating = self._notes, self._rate()
        onset = notes[0].onset
        self._touch += RECENT * (max([note.velocity for note in notes]) - self._touch)
        self._log_wait += RECENT * (log(self._wait + 0.02) - self._log_wait)
        rating += LENGTH * self._against_usual_wait(following[0].onset - onset)
        if pitched := sorted(
            [(note.pitch, note.key_up is None) for note in notes if not note.drum]
        ):
            lowest, bass_held = pitched[0]
            rating += HELD * log1p(sum([held for _, held in pitched])) + BASS_HELD * bass_held
            after = min([note.pitch for note in following])
            rating += LEAP * all(abs(after - pitch) > STEP for pitch, _ in pitched)
            self._floor.add(lowest, onset)
            for pitch, _ in pitched:
                self._struck[pitch % 12] = onset
        rating += PEDAL * any(note.damped_since(onset - 0.05) for note in self._earlier)
        self._earlier += notes
        accent, share = rating - self._usual_later, max(USUAL, 1 / self._onsets)
        self._usual_later += share * accent
        self._usual_at_once += share * (self._rating - self._usual_at_once)
        return accent if self._onsets > 1 else 0.0

    def _rate(self) -> float:
        notes = self._notes
        onset, touch = notes[0].onset, max([note.velocity for note in notes]) - self._touch
        rating = SIZE * log(len(notes)) + TOUCH * max(-MOST_TOUCH, min(MOST_TOUCH, touch))
        rating += WAIT * self._against_usual_wait(self._wait)
        if pitches := [note.pitch for note in notes if not note.drum]:
            depth = self._floor.depth(min(pitches), onset)
            rating += DEPTH * max(-ABOVE_FLOOR, min(BELOW_FLOOR, depth))
            for pitch_class in {pitch % 12 for pitch in pitches}:
                rating += NEW_PITCH * min(1.0, onset - self._struck[pitch_class])
        if len(pitches) < len(notes):
            kick, snare = loudest(notes, KICKS), loudest(notes, SNARES)
            rating += DRUM * max(kick, snare) + KICK * kick
        return rating

    def _against_usual_wait(self, wait: float) -> float:
        return max(-1.0, min(1.0, log(wait + 0.02) - self._log_wait))
