"""Announces the key and the chord, when the belief has clearly left the last ones."""

import math
from collections.abc import Iterator
from operator import attrgetter

import numpy as np

from motivic import events
from motivic.harmony.belief import Belief
from motivic.harmony.progressions import Progressions
from motivic.harmony.sound import Sound
from motivic.harmony.tables import DOMINANT, MAJOR, QUALITIES, SCALES, Quality
from motivic.moment import SAME_ONSET, Moment
from motivic.note import Note
from motivic.stage import Stage
from motivic.tonality import C_MAJOR, Tonality

ENSEMBLE_SECONDS = 0.06
"""Within which the notes of several players make one chord."""

# What the first chord or key needs to be announced.
FIRST_CHORD_PROBABILITY = 0.6
FIRST_KEY_PROBABILITY = 0.64

# The margin by which another must beat the one that was announced.
CHORD_MARGIN_LOG_ODDS = 0.73
KEY_MARGIN_LOG_ODDS = 3.0
RELATIVE_KEY_LOG_ODDS = 3.2
"""More, for a key with the same signature."""
KEY_MARGIN_POWER = 0.91
"""A key's margin grows where foreign notes are rare, by this power."""
MOST_KEY_MARGIN_LOG_ODDS = 20.0
SHORTEST_KEY_SECONDS = 2.5

NO_CHORD_SECONDS = 2.0
"""Of silence."""
FORGET_KEY_SECONDS = 10.0
"""Without a note, after which any key may follow."""

KEYS = [Tonality(tonic, minor) for minor in (False, True) for tonic in range(12)]
_KEYS_OF_SCALES = np.array(
    [[key == (tonic, scale.minor) for scale in SCALES for tonic in range(12)] for key in KEYS],
    float,
)
"""Adds up the two minor scales, which are announced alike."""


class Harmony(Stage):
    def __init__(self, cycle_ids: Iterator[int], emit: events.Emit) -> None:
        self._emit = emit
        self.key: events.Key | None = None
        self.chord: events.Chord | None = None
        """The latest events; None for no chord."""
        self._sound, self._belief = Sound(), Belief()
        self._progressions = Progressions(cycle_ids, emit)
        self._struck: list[Note] = []
        """What waits to be weighed."""
        self._on_beat, self._onset = False, 0.0
        self._tonality, self._key_is_settled, self._chord_number = C_MAJOR, False, 0

    def hear(self, moment: Moment) -> None:
        first = moment.notes[0]
        if not first.drum:
            if not self._struck:
                alone = all(note.channel == first.channel for note in self._sound.notes)
                self.deadline = first.onset + (SAME_ONSET if alone else ENSEMBLE_SECONDS)
            self._struck += moment.notes
            self._on_beat |= moment.on_beat
            for note in moment.notes:
                note.key = self._tonality
        moment.chord = self.chord

    def fire(self, t: float) -> None:
        if self._struck:
            if t - self._onset > FORGET_KEY_SECONDS:
                self._belief, self._key_is_settled = Belief(), False
            self._belief.hear(self._sound.weigh(self._struck, t, self._on_beat), self._tonality)
            self._struck, self._on_beat, self._onset = [], False, t
            self._choose_key(t)
            self._choose_chord(t)
        if self._progressions.deadline <= t:
            self._progressions.end(t)
        silent = max([note.sounds_until(t) for note in self._sound.notes]) + NO_CHORD_SECONDS
        if silent <= t:
            self._announce_no_chord(t)
        self.deadline = min(silent if self.chord else math.inf, self._progressions.deadline)

    def close(self, t: float) -> None:
        self.deadline = math.inf
        self._progressions.end(t)
        self._announce_no_chord(t)

    def _announce_no_chord(self, t: float) -> None:
        if self.chord:
            self.chord = None
            self._emit(events.Chord(t=t, root=None, triad=None, bass=None, name=None))

    def _choose_key(self, t: float) -> None:
        chances = _KEYS_OF_SCALES.dot(self._belief.keys)
        best = chances.argmax()
        new, chance = KEYS[best], chances.item(best)
        if not self._key_is_settled:
            self._tonality, self._key_is_settled = new, chance > FIRST_KEY_PROBABILITY
            if self._key_is_settled:
                self._announce_key(chance, t)
        elif new != self._tonality and self.key and t >= self.key.t + SHORTEST_KEY_SECONDS:
            old_chance = chances[KEYS.index(self._tonality)]
            if chance * math.exp(-self._margin(new)) > old_chance:
                self._tonality = new
                self._announce_key(chance, t)

    def _margin(self, new: Tonality) -> float:
        old = self._tonality
        relative = (new.tonic + 3 * new.minor - old.tonic - 3 * old.minor) % 12 == 0
        margin = KEY_MARGIN_LOG_ODDS + RELATIVE_KEY_LOG_ODDS * relative
        margin *= self._belief.foreignness**-KEY_MARGIN_POWER
        return min(margin, MOST_KEY_MARGIN_LOG_ODDS)

    def _announce_key(self, chance: float, t: float) -> None:
        tonic, name = self._tonality.tonic, self._tonality.name
        mode: events.Mode = "minor" if self._tonality.minor else "major"
        if not self.key or (self.key.tonic, self.key.mode) != (tonic, mode):
            self.key = events.Key(
                t=t, tonic=tonic, mode=mode, name=name, confidence=round(chance, 2)
            )
            self._emit(self.key)

    def _choose_chord(self, t: float) -> None:
        """A dominant seventh is weighed apart from its major triad, but is the same chord."""
        chances = self._belief.chords
        triads = chances[12 * MAJOR : 12 * MAJOR + 12]
        triads += chances[12 * DOMINANT : 12 * DOMINANT + 12]
        best = int(chances.argmax())
        needed = FIRST_CHORD_PROBABILITY
        if self.chord:
            needed = chances.item(self._chord_number) * math.exp(CHORD_MARGIN_LOG_ODDS)
        if chances.item(best) > needed:
            self._chord_number = best
            quality, root = QUALITIES[best // 12], best % 12
            if not self.chord or (self.chord.root, self.chord.triad) != (root, quality.triad):
                self._announce_chord(root, quality, t)

    def _announce_chord(self, root: int, quality: Quality, t: float) -> None:
        notes = self._sound.notes
        self._belief.count_change()
        bass, spell = min(notes, key=attrgetter("pitch")), self._tonality.spell
        held = {(note.pitch - root) % 12 for note in notes if note.key_up in (None, t)}
        symbol = next((s for note, s in quality.sevenths.items() if note in held), quality.symbol)
        under = "" if bass.pitch % 12 == root else "/" + spell(bass.pitch)
        name = spell(root) + symbol + under
        self.chord = events.Chord(
            t=t, root=root, triad=quality.triad, bass=bass.pitch % 12, name=name
        )
        self._emit(self.chord)
        self._progressions.hear(self.chord, bass, len(notes))
