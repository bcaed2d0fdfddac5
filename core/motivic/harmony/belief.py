"""A forward filter over every pair of a key and a chord.

At each onset the chord holds, or gives way to one that is likely in the key, and only then may the
key change too. So a key is known by its chords, and it decides between chords that fit the notes
alike: a lone A in the bass is A minor in C major, and A major in D major.
"""

from math import exp, log

import numpy as np

from motivic.harmony import tables
from motivic.harmony.sound import Evidence
from motivic.harmony.tables import KEY_CHORDS, QUALITIES, SCALES, Floats
from motivic.tonality import Tonality
from motivic.trees import logistic

PLAIN, PLAIN_AFTER_A_WAIT = 1.8, 2.5
"""The log-odds for a chord whose notes, and no others, are struck at once, of which half is also
for a change; and how much more after a second without a note."""
OPENING = 3.0
"""Music opens with its key's main chords: their probabilities are raised to this power."""
USUAL_PACE, PACE, PACE_MEMORY = 0.7, 0.94, 15.0
"""The chord changes more readily where it lately has: changes a second at first, the power of that
rate, and the seconds over which it is averaged."""
MODULATION, RESTLESSNESS = -6.5, 1.4
"""The log-odds that the key changes with a chord, and the power of the share of foreign notes."""
USUAL_FOREIGN, FOREIGN_RATE, LEAST_FOREIGN = 0.03, 0.01, 0.002
HOMING, HOME_MEMORY = 9.5, 60.0
"""How much likelier a return is to a key that has filled the last so many seconds."""

PLAIN_CHORDS: dict[frozenset[int], list[int]] = {}
for _chord in range(12 * len(QUALITIES)):
    _tones = frozenset((_chord + tone) % 12 for tone in QUALITIES[_chord // 12].tones)
    PLAIN_CHORDS.setdefault(_tones, []).append(_chord)
NOTES_AND_BASSES = np.hstack((tables.CHORD_NOTES, tables.CHORD_BASSES))


class Belief:
    def __init__(self) -> None:
        opening = KEY_CHORDS**OPENING
        self._pairs = opening / opening.sum()
        self.keys: Floats = self._pairs.sum(1)
        self.chords: Floats = self._pairs.sum(0)
        """The probability of each, by its number in the tables."""
        self.foreign = 1.0
        """The recent share of notes from outside the key that was told, against the usual one."""
        self._home, self._pace = self.keys.copy(), USUAL_PACE

    def hear(self, evidence: Evidence, told: Tonality) -> None:
        """`told` is the key that listeners know of."""
        seconds, lasted, struck, notes, basses, change = evidence
        fit = NOTES_AND_BASSES @ (notes + basses)
        if plain := PLAIN_CHORDS.get(frozenset(struck)):
            fit[plain] += (bonus := PLAIN + PLAIN_AFTER_A_WAIT * min(seconds, 1.0))
            change += bonus / 2
        chance = logistic(change + PACE * log(self._pace))

        pairs = self._pairs * np.exp(tables.CHORD_NOTES @ lasted)
        keys = pairs.sum(1)
        modulation = exp(MODULATION) * self.foreign**RESTLESSNESS
        keys += (keys @ tables.MODULATIONS) * (modulation + modulation * HOMING * self._home)
        pairs *= 1 - chance
        pairs += (chance * keys)[:, None] * KEY_CHORDS
        heard = [length + (pitch_class in struck) for pitch_class, length in enumerate(lasted)]
        pairs *= np.exp(fit)
        pairs *= np.exp(tables.KEY_NOTES @ heard)[:, None]
        keys = pairs.sum(1)
        pairs /= (total := keys.sum())
        self._pairs, self.keys, self.chords = pairs, keys / total, pairs.sum(0)

        seconds = min(seconds, 1.0)
        self._home += seconds / HOME_MEMORY * (self.keys - self._home)
        self._pace += seconds * (0.005 - self._pace / PACE_MEMORY)
        tonic = told.tonic
        scale = 1 + int(self.keys[12 + tonic :: 12].argmax()) if told.minor else 0
        foreign = sum([(note - tonic) % 12 not in SCALES[scale].notes for note in struck])
        news = (foreign + LEAST_FOREIGN) / USUAL_FOREIGN - self.foreign * len(struck)
        self.foreign += FOREIGN_RATE * news

    def count_change(self) -> None:
        """Another chord has been announced."""
        self._pace += 1 / PACE_MEMORY
