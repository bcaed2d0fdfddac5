"""What is sounding, and what each onset adds to the evidence for a chord.

A note counts when it is struck, and again for as long as its key stays down, so a passing note soon
stops counting. The pedal holds the bass under what follows, and lifting it hints at a new chord.
"""

from math import exp, log
from typing import NamedTuple

from motivic.floor import Floor
from motivic.note import Note
from motivic.tonality import STEP

STRUCK, BY_STEP, TUNE, HELD, LASTED = 1.5, 1.4, -0.7, 0.64, 0.77
"""The weights of a new note, of one that came by step, and what the top one loses if it is high; of
a key still down, which fades; and of each second that a key has been down since the last onset."""
HIGH = 67
UNDER, DEEPER, BASS_PITCH = 1.5, 0.81, 50
"""A bass note weighs 1 when struck, and so much for each second that it is the lowest sound. Both
grow by this power of e with each octave below this pitch."""
HIGHEST_BASS = 72
FADED, MOST_SECONDS = 4.0, 0.5
"""After how many seconds the pedal holds a note no more, and the most that count of one wait."""
CHANGE, WAIT, BEAT, SIZE, NEW_BASS, PEDAL, LIFTED = -2.9, 0.37, 1.1, 0.88, 0.57, 0.71, 0.93
"""The log-odds of a new chord, and what adds to them: the logs of the wait and of the number of
notes, a beat, another bass note, a change of pedal, and all keys having come up."""


class Evidence(NamedTuple):
    """Each list has a weight for each pitch class."""

    seconds: float
    """Since the last onset."""
    lasted: list[float]
    """What was held since then, which belongs to the chord before."""
    struck: set[int]
    notes: list[float]
    basses: list[float]
    change: float
    """The log-odds that a chord begins here."""


class Sound:
    def __init__(self) -> None:
        self.notes: list[Note] = []
        """As of the last onset."""
        self._pitches: list[int] = []
        self._then, self._floor, self._bass = -FADED, Floor(HIGHEST_BASS), -1

    def weigh(self, struck: list[Note], t: float, on_beat: bool) -> Evidence:
        then, seconds, self._then = self._then, min(t - self._then, FADED), t
        lasted, notes, basses = [0.0] * 12, [0.0] * 12, [0.0] * 12
        sounding, lowest_key, damped = [], 128, False
        for note in self.notes:
            pitch_class, held = note.pitch % 12, min(note.held_until(t) - then, MOST_SECONDS)
            lasted[pitch_class] = max(lasted[pitch_class], LASTED * held)
            if note.end is not None:
                damped = damped or note.damped_since(then)
            elif note.key_up is None or t - note.onset < FADED:
                sounding.append(note)
                if note.key_up is None:
                    notes[pitch_class] = HELD * exp(note.onset - t)
                    lowest_key = min(lowest_key, note.pitch)
        self.notes = sounding + struck

        pitches = sorted([note.pitch for note in struck])
        weights: dict[int, float] = {}
        for pitch in pitches:
            by_step = any(0 < abs(pitch - other) <= STEP for other in self._pitches)
            weights[pitch % 12] = max(weights.get(pitch % 12, 0.0), BY_STEP if by_step else STRUCK)
        for pitch_class, weight in weights.items():
            notes[pitch_class] += weight
        if pitches[-1] >= HIGH:
            notes[pitches[-1] % 12] += TUNE
        self._pitches, lowest = pitches, pitches[0]

        change = CHANGE + WAIT * log(min(seconds, 1.0) + 0.001) + SIZE * log(len(struck))
        change += BEAT * on_beat + PEDAL * damped + LIFTED * (lowest_key == 128)
        if lowest <= lowest_key and self._floor.depth(lowest, t) >= -STEP:
            basses[lowest % 12] = _depth(lowest)
            change += NEW_BASS * (lowest % 12 != self._bass)
            self._bass = lowest % 12
        self._floor.add(lowest, t)
        under = min([note.pitch for note in self.notes])
        basses[under % 12] += UNDER * min(seconds, MOST_SECONDS) * _depth(under)
        return Evidence(seconds, lasted, set(weights), notes, basses, change)


def _depth(pitch: int) -> float:
    return exp(DEEPER * min(BASS_PITCH - pitch, 24) / 12)
