"""A forward filter over every pair of a key and a chord.

At each onset the chord holds, or gives way to one that is likely in the key, and only then may the
key change too. So a key is known by its chords, and it decides between chords that fit the notes
alike: a lone A in the bass is A minor in C major, and A major in D major.
"""

from math import exp

import numpy as np

from motivic.harmony import tables
from motivic.harmony.sound import Evidence
from motivic.harmony.tables import HARMONIC, KEY_CHORDS, MAJOR_SCALE, NATURAL, SCALES, Floats
from motivic.tonality import Tonality

# For a block chord, whose notes and no others are struck at once. Half is also for a change.
BLOCK_LOG_ODDS = 1.8
BLOCK_AFTER_WAIT_LOG_ODDS = 2.5
"""More, after a second without a note."""

OPENING_POWER = 3.0
"""Music opens with its key's main chords: their probabilities are raised to this power."""

# The chord changes more readily where it lately has. The pace is in changes a second.
FIRST_PACE = 0.7
SLOWEST_PACE = 0.075
PACE_POWER = 0.94
PACE_SECONDS = 15.0

# The key changes with a chord, and more readily where foreign notes have been common.
MODULATION_LOG_ODDS = -6.5
FOREIGN_POWER = 1.4
USUAL_FOREIGN_SHARE = 0.03
LEAST_FOREIGN_NOTES = 0.002
"""Counted at each onset, so that the key can always change."""
FOREIGN_RATE = 0.01

# It changes more readily back to a key that has filled the recent time.
HOME_KEY_FACTOR = 9.5
HOME_KEY_SECONDS = 60.0

_EVERY_CHORD = np.ones(KEY_CHORDS.shape[1])
_EVERY_KEY = np.ones(KEY_CHORDS.shape[0])
"""A product with one of these sums the pairs, several times faster than `sum`."""
_NOTES_AND_BASSES = np.hstack((tables.CHORD_NOTES, tables.CHORD_BASSES))


class Belief:
    def __init__(self) -> None:
        opening = KEY_CHORDS**OPENING_POWER
        self._pairs: Floats = opening / opening.sum()
        """A row for each key, and a column for each chord."""
        self.keys: Floats = self._pairs.sum(1)
        self.chords: Floats = self._pairs.sum(0)
        """The probability of each, by its number in the tables."""
        self.foreignness = 1.0
        """The recent share of notes from outside the announced key, over the usual share."""
        self._home, self._pace = self.keys.copy(), FIRST_PACE

    def hear(self, evidence: Evidence, announced: Tonality) -> None:
        self._filter(evidence)
        seconds, struck = min(evidence.seconds, 1.0), evidence.struck
        self._home += seconds / HOME_KEY_SECONDS * (self.keys - self._home)
        self._pace += seconds * (SLOWEST_PACE - self._pace) / PACE_SECONDS
        scale, tonic = SCALES[self._scale_of(announced)].notes, announced.tonic
        foreign = sum([(note - tonic) % 12 not in scale for note in struck]) + LEAST_FOREIGN_NOTES
        excess = foreign / USUAL_FOREIGN_SHARE - self.foreignness * len(struck)
        self.foreignness += FOREIGN_RATE * excess

    def count_change(self) -> None:
        """Another chord has been announced."""
        self._pace += 1 / PACE_SECONDS

    def _filter(self, evidence: Evidence) -> None:
        chord_fit = _NOTES_AND_BASSES.dot(evidence.notes + evidence.basses)
        change = evidence.change_log_odds
        if blocks := tables.CHORDS_BY_TONES.get(evidence.struck):
            bonus = BLOCK_LOG_ODDS + BLOCK_AFTER_WAIT_LOG_ODDS * min(evidence.seconds, 1.0)
            change += bonus / 2
            for chord in blocks:
                chord_fit[chord] += bonus
        heard = evidence.lasted.copy()
        for pitch_class in evidence.struck:
            heard[pitch_class] += 1.0
        key_fit = tables.KEY_NOTES.dot(heard)

        pairs = self._pairs
        pairs *= np.exp(tables.CHORD_NOTES.dot(evidence.lasted))
        keys = pairs.dot(_EVERY_CHORD)
        modulation = exp(MODULATION_LOG_ODDS) * self.foreignness**FOREIGN_POWER
        keys += keys.dot(tables.MODULATIONS) * (
            modulation + modulation * HOME_KEY_FACTOR * self._home
        )
        keys *= exp(change) * self._pace**PACE_POWER  # the odds of a change, against 1 for none
        pairs += keys[:, None] * KEY_CHORDS
        pairs *= np.exp(key_fit)[:, None].dot(np.exp(chord_fit)[None])  # their outer product
        pairs *= 1 / pairs.dot(_EVERY_CHORD).dot(_EVERY_KEY)
        self.keys, self.chords = pairs.dot(_EVERY_CHORD), _EVERY_KEY.dot(pairs)

    def _scale_of(self, key: Tonality) -> int:
        if not key.minor:
            return MAJOR_SCALE
        natural = self.keys[12 * NATURAL + key.tonic] > self.keys[12 * HARMONIC + key.tonic]
        return NATURAL if natural else HARMONIC
