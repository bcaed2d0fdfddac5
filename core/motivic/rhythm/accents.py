"""How strongly each onset suggests a beat, as log-odds above those of the recent onsets.

An onset is rated at once, and that is added to at the next one, when its length is known. Among
even repeats of one note, an onset with that note doubled is at once 0.83 above the rest: 1.2 times
the log of two notes.
"""

from collections import deque
from math import inf, log, log1p

from motivic.floor import Floor
from motivic.note import Note, loudest
from motivic.pads import KICKS, SNARES
from motivic.tonality import STEP

# The log-odds that are known at once.
PER_LOG_NOTE_COUNT = 1.2
PER_LOG_WAIT_BEFORE = 0.5
PER_EXTRA_VELOCITY = 0.045
PER_SEMITONE_OF_DEPTH = 0.1
PER_NEW_PITCH_CLASS = 0.45
"""In full if it has not been struck for a second."""
PER_DRUM_VELOCITY = 0.015
"""Of a kick or a snare, whichever is louder."""
PER_KICK_VELOCITY = 0.013

# The log-odds that are known at the next onset.
PER_LOG_WAIT_AFTER = 1.3
PER_LOG_KEYS_HELD = 1.0
FOR_BASS_HELD = 0.85
FOR_PEDAL_CHANGE = 0.7
FOR_LEAP_AWAY = 0.7

# The limits of what counts.
MOST_EXTRA_VELOCITY = 20
MOST_SEMITONES_ABOVE_FLOOR = 18
MOST_SEMITONES_BELOW_FLOOR = 6
HIGHEST_BASS_PITCH = 84
EARLY_PEDAL_SECONDS = 0.05
PEDALLED_NOTES = 12

# The share by which each onset moves a mean.
VELOCITY_AND_WAIT_RATE = 0.22
RATING_RATE = 0.024

FIRST_WAIT_SECONDS = 0.25
WAIT_PADDING_SECONDS = 0.02


def log_wait(seconds: float) -> float:
    """Padded, so that the shortest waits are much alike."""
    return log(seconds + WAIT_PADDING_SECONDS)


class Accents:
    def __init__(self) -> None:
        self._notes: list[Note] = []
        """Those of the latest onset."""
        self._earlier: deque[Note] = deque(maxlen=PEDALLED_NOTES)
        self._last_struck = [-inf] * 12
        """For each pitch class."""
        self._floor = Floor(HIGHEST_BASS_PITCH)
        self._onsets = 0
        self._velocities: list[int] = []
        """Those of its notes, when they were last rated."""
        self._usual_velocity = 0.0
        self._log_wait = self._usual_log_wait = log(FIRST_WAIT_SECONDS)
        self._first_rating = self._usual_first_rating = self._usual_full_rating = 0.0

    def begin(self, notes: list[Note], wait: float) -> float:
        """Rate a new onset, `wait` seconds after the last."""
        if not self._onsets:
            self._usual_velocity, wait = notes[0].velocity, FIRST_WAIT_SECONDS
        self._notes, self._log_wait = notes.copy(), log_wait(wait)
        self._first_rating = self._rate()
        self._onsets += 1
        return self._first_rating - self._usual_first_rating if self._onsets > 1 else 0.0

    def add(self, notes: list[Note]) -> None:
        """Other players have struck with it."""
        self._notes += notes

    def end(self, following: list[Note]) -> float:
        """Rate the latest onset in full, as the next is heard."""
        notes, onset, rating = self._notes, self._notes[0].onset, self._first_rating
        if [note.velocity for note in notes] != self._velocities:  # joined, or struck twice
            rating = self._rate()
        extra_velocity = max(self._velocities) - self._usual_velocity
        self._usual_velocity += VELOCITY_AND_WAIT_RATE * extra_velocity
        self._usual_log_wait += VELOCITY_AND_WAIT_RATE * (self._log_wait - self._usual_log_wait)
        rating += PER_LOG_WAIT_AFTER * self._against_usual(log_wait(following[0].onset - onset))
        if pitched := [(note.pitch, note.key_up is None) for note in notes if not note.drum]:
            lowest, bass_held = min(pitched)
            next_lowest = min([note.pitch for note in following])
            keys_held, leaps = 0, True
            for pitch, held in pitched:
                keys_held += held
                leaps = leaps and abs(next_lowest - pitch) > STEP
                self._last_struck[pitch % 12] = onset
            rating += PER_LOG_KEYS_HELD * log1p(keys_held) + FOR_BASS_HELD * bass_held
            rating += FOR_LEAP_AWAY * leaps
            self._floor.add(lowest, onset)
        since = onset - EARLY_PEDAL_SECONDS
        rating += FOR_PEDAL_CHANGE * any(note.damped_since(since) for note in self._earlier)
        self._earlier += notes
        accent, rate = rating - self._usual_full_rating, max(RATING_RATE, 1 / self._onsets)
        self._usual_full_rating += rate * accent
        self._usual_first_rating += rate * (self._first_rating - self._usual_first_rating)
        return accent if self._onsets > 1 else 0.0

    def _rate(self) -> float:
        """By what is known at once."""
        notes, onset = self._notes, self._notes[0].onset
        self._velocities = [note.velocity for note in notes]
        extra = max(self._velocities) - self._usual_velocity
        extra = max(-MOST_EXTRA_VELOCITY, min(MOST_EXTRA_VELOCITY, extra))
        rating = PER_LOG_NOTE_COUNT * log(len(notes)) + PER_EXTRA_VELOCITY * extra
        rating += PER_LOG_WAIT_BEFORE * self._against_usual(self._log_wait)
        if pitches := [note.pitch for note in notes if not note.drum]:
            depth = min(self._floor.depth(min(pitches), onset), MOST_SEMITONES_BELOW_FLOOR)
            rating += PER_SEMITONE_OF_DEPTH * max(-MOST_SEMITONES_ABOVE_FLOOR, depth)
            for pitch_class in {pitch % 12 for pitch in pitches}:
                rating += PER_NEW_PITCH_CLASS * min(1.0, onset - self._last_struck[pitch_class])
        if len(pitches) < len(notes):
            kick, snare = loudest(notes, KICKS), loudest(notes, SNARES)
            rating += PER_DRUM_VELOCITY * max(kick, snare) + PER_KICK_VELOCITY * kick
        return rating

    def _against_usual(self, log_seconds: float) -> float:
        return max(-1.0, min(1.0, log_seconds - self._usual_log_wait))
