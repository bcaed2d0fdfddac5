"""Announces the key and the chord, when the belief has clearly left the last ones."""

import math
from collections.abc import Iterator

from motivic import events
from motivic.harmony.belief import Belief
from motivic.harmony.progressions import Progressions
from motivic.harmony.sound import Sound
from motivic.harmony.tables import DOMINANT, MAJOR, QUALITIES
from motivic.moment import SAME_ONSET, Moment
from motivic.note import Note
from motivic.stage import Stage
from motivic.tonality import C_MAJOR, Tonality

BAND = 0.06
"""Seconds within which the notes of several players make one chord."""
OTHER_CHORD, FIRST_CHORD = 0.73, 0.6
"""The log-odds by which a chord must beat the one announced, and the probability of a first."""
OTHER_KEY, RELATIVE_KEY, FIRST_KEY, STEADINESS = 3.0, 3.2, 0.64, 0.91
"""Likewise for a key, and what a key with the same signature needs on top. The margin grows where
foreign notes are rare, by this power."""
MOST_MARGIN, SHORTEST_KEY = 20.0, 2.5
"""In log-odds, and in seconds."""
SILENCE, FRESH_START = 2.0, 10.0
"""Seconds without a sound after which there is no chord, and after which any key may follow."""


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
        self._tonality, self._key_is_settled, self._chord = C_MAJOR, False, 0

    def hear(self, moment: Moment) -> None:
        first = moment.notes[0]
        if not first.drum:
            if not self._struck:
                alone = all(note.channel == first.channel for note in self._sound.notes)
                self.deadline = first.onset + (SAME_ONSET if alone else BAND)
            self._struck += moment.notes
            self._on_beat |= moment.on_beat
            for note in moment.notes:
                note.key = self._tonality
        moment.chord = self.chord

    def fire(self, t: float) -> None:
        if self._struck:
            if t - self._onset > FRESH_START:
                self._belief, self._key_is_settled = Belief(), False
            self._belief.hear(self._sound.weigh(self._struck, t, self._on_beat), self._tonality)
            self._struck, self._on_beat, self._onset = [], False, t
            self._choose_key(t)
            self._choose_chord(t)
        if self._progressions.deadline <= t:
            self._progressions.end(t)
        silent = max([note.sounds_until(t) for note in self._sound.notes]) + SILENCE
        if silent <= t:
            self._say_no_chord(t)
        self.deadline = min(silent if self.chord else math.inf, self._progressions.deadline)

    def close(self, t: float) -> None:
        self.deadline = math.inf
        self._progressions.end(t)
        self._say_no_chord(t)

    def _say_no_chord(self, t: float) -> None:
        if self.chord:
            self.chord = None
            self._emit(events.Chord(t=t, root=None, triad=None, bass=None, name=None))

    def _choose_key(self, t: float) -> None:
        scales, old = self._belief.keys, self._tonality
        keys = scales[:12].tolist() + (scales[12:24] + scales[24:]).tolist()
        chance = max(keys)
        minor, tonic = divmod(keys.index(chance), 12)
        new = Tonality(tonic, bool(minor))
        if not self._key_is_settled:
            self._tonality, self._key_is_settled = new, chance > FIRST_KEY
        elif new != old and self.key and t >= self.key.t + SHORTEST_KEY:
            relative = (tonic + 3 * minor - old.tonic - 3 * old.minor) % 12 == 0
            margin = (OTHER_KEY + RELATIVE_KEY * relative) * self._belief.foreign**-STEADINESS
            if chance * math.exp(-min(margin, MOST_MARGIN)) > keys[old.tonic + 12 * old.minor]:
                self._tonality = new
        if self._key_is_settled and self._tonality == new:
            mode: events.Mode = "minor" if minor else "major"
            if not self.key or (self.key.tonic, self.key.mode) != (tonic, mode):
                self.key = events.Key(
                    t=t, tonic=tonic, mode=mode, name=new.name, confidence=round(chance, 2)
                )
                self._emit(self.key)

    def _choose_chord(self, t: float) -> None:
        """A dominant seventh is weighed apart from its major triad, but is the same chord."""
        chances = self._belief.chords
        chances[12 * MAJOR : 12 * DOMINANT] += chances[12 * DOMINANT : 12 * DOMINANT + 12]
        best = int(chances.argmax())
        needed = chances[self._chord] * math.exp(OTHER_CHORD) if self.chord else FIRST_CHORD
        if chances[best] <= needed:
            return
        self._chord = best
        quality, root, notes = QUALITIES[best // 12], best % 12, self._sound.notes
        if self.chord and (self.chord.root, self.chord.triad) == (root, quality.triad):
            return
        self._belief.count_change()
        bass, spell = min(notes, key=lambda note: note.pitch), self._tonality.spell
        held = {(note.pitch - root) % 12 for note in notes if note.key_up in (None, t)}
        symbol = next((s for note, s in quality.sevenths.items() if note in held), quality.symbol)
        under = "" if bass.pitch % 12 == root else "/" + spell(bass.pitch)
        name = spell(root) + symbol + under
        self.chord = events.Chord(
            t=t, root=root, triad=quality.triad, bass=bass.pitch % 12, name=name
        )
        self._emit(self.chord)
        self._progressions.hear(self.chord, bass, len(notes))
