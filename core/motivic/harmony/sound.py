"""What is sounding, and what each onset adds to the evidence for a chord.

A note counts when it is struck, and again for as long as its key stays down, so a passing note soon
stops counting. The pedal holds the bass under what follows, and lifting it hints at a new chord.

Hold middle C, and strike the E above it half a second later. E weighs 1.5. C weighs 0.39 for the
chord before, as it has lasted, and 0.39 for the present one, as it is still down.
"""

from dataclasses import dataclass
from math import exp, log

from motivic.floor import Floor
from motivic.note import Note
from motivic.tonality import STEP

# The weight of a note.
STRUCK_WEIGHT = 1.5
STEPWISE_WEIGHT = 1.4
"""For one that came by step, and so may be a passing note."""
TUNE_WEIGHT = -0.7
"""Added for the top note, if it is high enough to be the tune."""
LOWEST_TUNE_PITCH = 67
HELD_WEIGHT = 0.64
"""For a key that is still down. It fades by e times each second."""
LASTED_WEIGHT_PER_SECOND = 0.77
"""For a key that has been down since the last onset."""

# The weight of a bass note: 1 when it is struck at this pitch, and more if it is lower.
BASS_PITCH = 50
LOG_WEIGHT_PER_OCTAVE = 0.81
MOST_SEMITONES_LOWER = 24
LOWEST_SOUND_WEIGHT_PER_SECOND = 1.5
HIGHEST_BASS_PITCH = 72

FADE_SECONDS = 4.0
"""After which the pedal holds a note no more."""
MOST_WAIT_SECONDS = 0.5
"""No more of one wait adds to a weight."""

# The log-odds of a new chord, and what adds to them.
CHANGE_LOG_ODDS = -2.9
PER_LOG_WAIT = 0.37
PER_LOG_NOTE_COUNT = 0.88
FOR_BEAT = 1.1
FOR_NEW_BASS = 0.57
FOR_PEDAL_CHANGE = 0.71
FOR_ALL_KEYS_UP = 0.93

NO_KEY = 128
"""Above every pitch."""


@dataclass(slots=True)
class Evidence:
    """Each list has a weight for each pitch class."""

    seconds: float
    """Since the last onset."""
    lasted: list[float]
    """What was held since then, which belongs to the chord before."""
    struck: frozenset[int]
    notes: list[float]
    basses: list[float]
    change_log_odds: float
    """That a chord begins here."""


class Sound:
    def __init__(self) -> None:
        self.notes: list[Note] = []
        """As of the last onset."""
        self._last_pitches: list[int] = []
        self._then, self._bass = -FADE_SECONDS, -1
        self._floor = Floor(HIGHEST_BASS_PITCH)

    def weigh(self, struck: list[Note], t: float, on_beat: bool) -> Evidence:
        then, seconds, self._then = self._then, min(t - self._then, FADE_SECONDS), t
        lasted, notes, basses = [0.0] * 12, [0.0] * 12, [0.0] * 12
        sounding, lowest_key, damped = [], NO_KEY, False
        for note in self.notes:
            if note.key_up is None or note.key_up > then:
                held = min(note.held_until(t) - then, MOST_WAIT_SECONDS)
                pitch_class = note.pitch % 12
                lasted[pitch_class] = max(lasted[pitch_class], LASTED_WEIGHT_PER_SECOND * held)
            if note.end is not None:
                damped = damped or note.damped_since(then)
            elif note.key_up is None:
                sounding.append(note)
                notes[note.pitch % 12] = HELD_WEIGHT * exp(note.onset - t)
                lowest_key = min(lowest_key, note.pitch)
            elif t - note.onset < FADE_SECONDS:
                sounding.append(note)
        self.notes = sounding + struck

        pitches = sorted([note.pitch for note in struck])
        pitch_classes, lowest = self._add_struck(pitches, notes), pitches[0]
        change = CHANGE_LOG_ODDS + PER_LOG_WAIT * log(min(seconds, 1.0) + 0.001)
        change += PER_LOG_NOTE_COUNT * log(len(struck)) + FOR_BEAT * on_beat
        change += FOR_PEDAL_CHANGE * damped + FOR_ALL_KEYS_UP * (lowest_key == NO_KEY)
        if lowest <= lowest_key and self._floor.depth(lowest, t) >= -STEP:
            basses[lowest % 12] = _bass_weight(lowest)
            change += FOR_NEW_BASS * (lowest % 12 != self._bass)
            self._bass = lowest % 12
        self._floor.add(lowest, t)
        lowest_sound = min([note.pitch for note in self.notes])
        weight = LOWEST_SOUND_WEIGHT_PER_SECOND * min(seconds, MOST_WAIT_SECONDS)
        basses[lowest_sound % 12] += weight * _bass_weight(lowest_sound)
        return Evidence(seconds, lasted, pitch_classes, notes, basses, change)

    def _add_struck(self, pitches: list[int], notes: list[float]) -> frozenset[int]:
        """Add the weights of these rising pitches to `notes`, and return their pitch classes."""
        weights: dict[int, float] = {}
        for pitch in pitches:
            weight = STRUCK_WEIGHT
            for earlier in self._last_pitches:
                if 0 < abs(pitch - earlier) <= STEP:
                    weight = STEPWISE_WEIGHT
            weights[pitch % 12] = max(weights.get(pitch % 12, 0.0), weight)
        for pitch_class, weight in weights.items():
            notes[pitch_class] += weight
        if pitches[-1] >= LOWEST_TUNE_PITCH:
            notes[pitches[-1] % 12] += TUNE_WEIGHT
        self._last_pitches = pitches
        return frozenset(weights)


def _bass_weight(pitch: int) -> float:
    return exp(LOG_WEIGHT_PER_OCTAVE * min(BASS_PITCH - pitch, MOST_SEMITONES_LOWER) / 12)
