"""What chords and keys are made of, and how they go together. Weights are log-odds.

A chord's number is 12 times its quality's place in `QUALITIES`, plus its root. A key's is 12 times
its scale's place in `SCALES`, plus its tonic. Pitches are counted in semitones above those. So
A minor is chord 2 * 12 + 9 = 33. In C major, key 0, it is the `MINOR` chord on 9, and `DIATONIC`.
"""

from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motivic.events import Triad

type Floats = NDArray[np.float64]


class Quality(NamedTuple):
    triad: Triad
    symbol: str
    tones: tuple[int, ...]
    sevenths: dict[int, str]
    """Its symbol with each note that may be added."""


MAJOR, DOMINANT, MINOR, DIMINISHED, AUGMENTED, SUS4, SUS2 = range(7)
QUALITIES = (
    Quality("maj", "", (0, 4, 7), {10: "7", 11: "maj7"}),
    Quality("maj", "", (0, 4, 7, 10), {10: "7"}),
    Quality("min", "m", (0, 3, 7), {10: "m7"}),
    Quality("dim", "dim", (0, 3, 6), {9: "dim7", 10: "m7b5"}),
    Quality("aug", "aug", (0, 4, 8), {}),
    Quality("sus", "sus4", (0, 5, 7), {10: "7sus4"}),
    Quality("sus", "sus2", (0, 2, 7), {}),
)

# How well a note fits a chord, if it is the root, the third, the fifth or the seventh.
TONE_LOG_ODDS = (2.4, 2.2, 2.3, 1.9)
BASS_LOG_ODDS = (1.8, 1.3, 0.3, 0.3)
ADDED_SEVENTH_LOG_ODDS = 0.55

# The log-odds of each kind of chord in a key, against a foreign chord.
TONIC = 4.5
ON_FIFTH = 4.2
ON_FOURTH = 3.5
DIATONIC = 3.1
DIATONIC_DIMINISHED = 2.6
BORROWED = 2.4
BORROWED_SEVENTH = BORROWED - 0.8
FROM_NATURAL_MINOR = 1.6
SUSPENDED = 0.04
_SUSPENSIONS = {SUS4: dict.fromkeys((0, 2, 7), SUSPENDED), SUS2: dict.fromkeys((0, 5), SUSPENDED)}


class Scale(NamedTuple):
    minor: bool
    notes: tuple[int, ...]
    chords: dict[int, dict[int, float]]
    """By quality and root."""


SCALES = (
    Scale(
        minor=False,
        notes=(0, 2, 4, 5, 7, 9, 11),
        chords={
            MAJOR: {0: TONIC, 5: ON_FOURTH, 7: ON_FIFTH, **dict.fromkeys((2, 4, 9, 10), BORROWED)},
            DOMINANT: {7: ON_FIFTH, **dict.fromkeys((0, 2, 4, 9), BORROWED_SEVENTH)},
            MINOR: {**dict.fromkeys((2, 4, 9), DIATONIC), 5: BORROWED, 7: BORROWED},
            DIMINISHED: {11: DIATONIC_DIMINISHED, **dict.fromkeys((1, 6, 8), BORROWED)},
        },
    ),
    Scale(
        minor=True,
        notes=(0, 2, 3, 5, 7, 8, 11),
        chords={
            MAJOR: {7: ON_FIFTH, 8: DIATONIC, 3: FROM_NATURAL_MINOR, 10: FROM_NATURAL_MINOR}
            | dict.fromkeys((0, 1, 2, 5), BORROWED),
            DOMINANT: {7: ON_FIFTH, **dict.fromkeys((0, 2, 8, 10), BORROWED_SEVENTH)},
            MINOR: {0: TONIC, 5: ON_FOURTH, 7: FROM_NATURAL_MINOR},
            DIMINISHED: {2: DIATONIC_DIMINISHED, 11: DIATONIC_DIMINISHED, 4: BORROWED, 6: BORROWED},
        },
    ),
    Scale(
        minor=True,
        notes=(0, 2, 3, 5, 7, 8, 10),
        chords={
            MAJOR: {8: ON_FOURTH, 3: DIATONIC, 10: DIATONIC}
            | dict.fromkeys((0, 1, 2, 5, 7), BORROWED),
            DOMINANT: dict.fromkeys((0, 2, 7, 8, 10), BORROWED_SEVENTH),
            MINOR: {0: TONIC, 5: ON_FOURTH, 7: DIATONIC},
            DIMINISHED: dict.fromkeys((2, 4, 6, 11), BORROWED),
        },
    ),
)
"""Major, harmonic minor and natural minor. A song in the last has the notes of a major key, so it
is told by which chord it dwells on, and only slowly."""
MAJOR_SCALE, HARMONIC, NATURAL = range(3)

# How well a note fits a key.
IN_SCALE_LOG_ODDS = 0.31
IN_TONIC_CHORD_LOG_ODDS = 0.19
HARMONIC_MINOR_LOG_ODDS = -0.029
"""For any note."""

# How likely one change of key is, against another.
PER_FIFTH_LOG_ODDS = -1.9
MOST_FIFTHS = 4
PARALLEL_KEY_FIFTHS = 0.57
"""How far off the other mode on the same tonic counts as."""
SHARPWARD_LOG_ODDS = 0.96
NATURAL_MINOR_LOG_ODDS = -7.4
"""For entering it. Leaving it costs half as much."""


def _in_every_key(rows: list[Floats]) -> Floats:
    """Each row twelve times, moved up a semitone at a time along its last axis."""
    return np.array([np.roll(row, shift, -1).ravel() for row in rows for shift in range(12)])


def _row(weights: dict[int, float]) -> Floats:
    return np.array([weights.get(pitch, 0.0) for pitch in range(12)])


def _normalised(weights: Floats) -> Floats:
    """So that having more notes is no advantage."""
    return weights - float(np.log(np.exp(weights).mean()))


def _chord_notes(quality: Quality) -> Floats:
    tones = dict(zip(quality.tones, TONE_LOG_ODDS, strict=False))
    return _normalised(_row(dict.fromkeys(quality.sevenths, ADDED_SEVENTH_LOG_ODDS) | tones))


def _scale_notes(scale: Scale) -> Floats:
    tonic_chord = QUALITIES[MINOR if scale.minor else MAJOR].tones
    weights = {
        note: IN_SCALE_LOG_ODDS + IN_TONIC_CHORD_LOG_ODDS * (note in tonic_chord)
        for note in scale.notes
    }
    return _normalised(_row(weights)) + HARMONIC_MINOR_LOG_ODDS * (scale is SCALES[HARMONIC])


def _scale_chords(scale: Scale) -> Floats:
    chords = scale.chords | _SUSPENSIONS
    odds: Floats = np.exp([_row(chords.get(quality, {})) for quality in range(len(QUALITIES))])
    return odds / float(odds.sum())


def _modulations() -> Floats:
    scales, tonics = np.divmod(np.arange(12 * len(SCALES)), 12)
    signatures = 7 * (tonics + 3 * (scales > 0))
    sharper = (signatures - signatures[:, None] + 6) % 12 - 6
    fifths = np.minimum(abs(sharper), MOST_FIFTHS)
    distance = np.where(tonics == tonics[:, None], PARALLEL_KEY_FIFTHS, fifths)
    natural = scales == NATURAL
    odds = SHARPWARD_LOG_ODDS * np.sign(sharper) + PER_FIFTH_LOG_ODDS * distance
    rates: Floats = np.exp(odds + NATURAL_MINOR_LOG_ODDS * (natural + natural[:, None] / 2))
    np.fill_diagonal(rates, 0)
    return rates


def _chords_by_tones() -> dict[frozenset[int], list[int]]:
    chords: dict[frozenset[int], list[int]] = {}
    for chord, (quality, root) in enumerate(product(QUALITIES, range(12))):
        tones = frozenset((root + tone) % 12 for tone in quality.tones)
        chords.setdefault(tones, []).append(chord)
    return chords


CHORDS_BY_TONES = _chords_by_tones()
CHORD_NOTES = _in_every_key([_chord_notes(quality) for quality in QUALITIES])
CHORD_BASSES = _in_every_key(
    [_row(dict(zip(q.tones, BASS_LOG_ODDS, strict=False))) for q in QUALITIES]
)
KEY_NOTES = _in_every_key([_scale_notes(scale) for scale in SCALES])
KEY_CHORDS = _in_every_key([_scale_chords(scale) for scale in SCALES])
"""For each key, the probability of each chord."""
MODULATIONS = _modulations()
"""From each key to each, the relative rate."""
