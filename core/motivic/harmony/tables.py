"""What chords and keys are made of, and how they go together. Weights are log-odds.

A chord's number is 12 times its quality's place in `QUALITIES`, plus its root. A key's is 12 times
its scale's place in `SCALES`, plus its tonic. Pitches are counted in semitones above those.
"""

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
TONE, ADDED, BASS = (2.4, 2.2, 2.3, 1.9), 0.55, (1.8, 1.3, 0.3, 0.3)
"""For the root, the third, the fifth and the seventh: as any note, and as the bass."""

TONIC, FIFTH, FOURTH, DIATONIC, LEADING = 4.5, 4.2, 3.5, 3.1, 2.6
BORROWED, SUSPENDED, SEVENTH, MODAL = 2.4, 0.04, -0.8, 1.6
"""How much likelier a chord is in a key than a foreign one. `LEADING` is a diminished chord on the
leading note, and `MODAL` a chord of the natural minor in the harmonic."""
_SUSPENSIONS = {SUS4: dict.fromkeys((0, 2, 7), SUSPENDED), SUS2: dict.fromkeys((0, 5), SUSPENDED)}


class Scale(NamedTuple):
    minor: bool
    notes: tuple[int, ...]
    chords: dict[int, dict[int, float]]
    """By quality and root."""


SCALES = (
    Scale(
        False,
        (0, 2, 4, 5, 7, 9, 11),
        {
            MAJOR: {0: TONIC, 5: FOURTH, 7: FIFTH, **dict.fromkeys((2, 4, 9, 10), BORROWED)},
            DOMINANT: {7: FIFTH, **dict.fromkeys((0, 2, 4, 9), BORROWED + SEVENTH)},
            MINOR: {**dict.fromkeys((2, 4, 9), DIATONIC), 5: BORROWED, 7: BORROWED},
            DIMINISHED: {11: LEADING, **dict.fromkeys((1, 6, 8), BORROWED)},
        },
    ),
    Scale(
        True,
        (0, 2, 3, 5, 7, 8, 11),
        {
            MAJOR: {7: FIFTH, 8: DIATONIC, 3: MODAL, 10: MODAL}
            | dict.fromkeys((0, 1, 2, 5), BORROWED),
            DOMINANT: {7: FIFTH, **dict.fromkeys((0, 2, 8, 10), BORROWED + SEVENTH)},
            MINOR: {0: TONIC, 5: FOURTH, 7: MODAL},
            DIMINISHED: {2: LEADING, 11: LEADING, 4: BORROWED, 6: BORROWED},
        },
    ),
    Scale(
        True,
        (0, 2, 3, 5, 7, 8, 10),
        {
            MAJOR: {8: FOURTH, 3: DIATONIC, 10: DIATONIC}
            | dict.fromkeys((0, 1, 2, 5, 7), BORROWED),
            DOMINANT: dict.fromkeys((0, 2, 7, 8, 10), BORROWED + SEVENTH),
            MINOR: {0: TONIC, 5: FOURTH, 7: DIATONIC},
            DIMINISHED: dict.fromkeys((2, 4, 6, 11), BORROWED),
        },
    ),
)
"""Major, harmonic minor and natural minor. A song in the last has the notes of a major key, so it
is told by which chord it dwells on, and only slowly."""
HARMONIC, NATURAL = 1, 2
IN_SCALE, IN_TONIC_CHORD, HARMONIC_NOTE = 0.31, 0.19, -0.029
"""For each note. The last is for any note in the harmonic minor."""
FAR, PARALLEL, SHARPER, INTO_NATURAL = 1.9, 0.57, 0.96, -7.4
"""Against a change of key: for each fifth between the two (four at most), as how many fifths the
other mode counts, what going sharp gains, and what the natural minor costs."""


def _in_every_key(rows: list[Floats]) -> Floats:
    """Each row twelve times, moved up a semitone at a time along its last axis."""
    return np.array([np.roll(row, shift, -1).ravel() for row in rows for shift in range(12)])


def _row(weights: dict[int, float]) -> Floats:
    return np.array([weights.get(pitch, 0.0) for pitch in range(12)])


def _fair(weights: Floats) -> Floats:
    """So that having more notes is no advantage."""
    return weights - float(np.log(np.exp(weights).mean()))


def _scale_notes(scale: Scale) -> Floats:
    tonic_chord = QUALITIES[MINOR if scale.minor else MAJOR].tones
    weights = {note: IN_SCALE + IN_TONIC_CHORD * (note in tonic_chord) for note in scale.notes}
    return _fair(_row(weights)) + HARMONIC_NOTE * (scale is SCALES[HARMONIC])


def _scale_chords(scale: Scale) -> Floats:
    chords = scale.chords | _SUSPENSIONS
    odds: Floats = np.exp([_row(chords.get(quality, {})) for quality in range(len(QUALITIES))])
    return odds / float(odds.sum())


def _modulations() -> Floats:
    scales, tonics = np.divmod(np.arange(12 * len(SCALES)), 12)
    signatures = 7 * (tonics + 3 * (scales > 0))
    sharper = (signatures - signatures[:, None] + 6) % 12 - 6
    distance = np.where(tonics == tonics[:, None], PARALLEL, np.minimum(abs(sharper), 4))
    natural = scales == NATURAL
    odds = SHARPER * np.sign(sharper) - FAR * distance
    rates: Floats = np.exp(odds + INTO_NATURAL * (natural + natural[:, None] / 2))
    np.fill_diagonal(rates, 0)
    return rates


CHORD_NOTES = _in_every_key(
    [
        _fair(_row(dict.fromkeys(q.sevenths, ADDED) | dict(zip(q.tones, TONE, strict=False))))
        for q in QUALITIES
    ]
)
CHORD_BASSES = _in_every_key([_row(dict(zip(q.tones, BASS, strict=False))) for q in QUALITIES])
KEY_NOTES = _in_every_key([_scale_notes(scale) for scale in SCALES])
KEY_CHORDS = _in_every_key([_scale_chords(scale) for scale in SCALES])
"""For each key, the probability of each chord."""
MODULATIONS = _modulations()
"""From each key to each, the relative rate."""
