"""Which keys are being held, and whether more than one voice is playing."""

import math

from motivic.note import Note

LEGATO = 0.25
"""Seconds by which one voice's notes may overlap."""
LONGEST_HOLD = 4.0
"""Seconds after which a held key no longer counts: its note has faded, or its note-off is lost."""
MOST_HELD = 10
RATE, SOLO = 0.05, 0.04
"""With these, one stray chord is forgotten in five strokes, and a full texture in sixty."""
CHORD_MEMORY = 16.0
"""Seconds without a chord, after which a key that stays down is taken to be stuck."""
EXACT, RAGGED_RATE = 0.0025, 0.15
"""A MIDI cable takes about a millisecond for each note of a sequenced chord."""


class Texture:
    def __init__(self) -> None:
        self.held: dict[Note, float] = {}
        """Earlier notes whose keys are still down, and since when others overlap them."""
        self.polyphony = 0.0
        """The recent share of strokes that sounded with another voice."""
        self.raggedness = 0.5
        """The recent share of chords whose notes were not exactly together, as under real hands."""
        self._stroke: list[Note] = []
        self._last_chord = -math.inf

    @property
    def is_solo(self) -> bool:
        return self.polyphony < SOLO

    def hear(self, stroke: list[Note], now: float) -> None:
        if together := len(stroke) > 1:
            self._last_chord = now
            ragged = abs(stroke[0].onset - stroke[-1].onset) > EXACT
            self.raggedness += RAGGED_RATE * (ragged - self.raggedness)
        held = {}
        for note, since in self.held.items():
            if note.key_up is not None:
                together = together or note.key_up - since > LEGATO
            elif now - note.onset < LONGEST_HOLD:
                together = together or now - since > LEGATO
                held[note] = since
            elif now - self._last_chord > CHORD_MEMORY:
                self.polyphony = 0.0  # It was a solo all along, with a stuck key.
        for note in self._stroke:
            if note.key_up is None and now - note.onset < LONGEST_HOLD:
                held[note] = now
        while len(held) > MOST_HELD:
            del held[next(iter(held))]
        self.held, self._stroke = held, stroke.copy()
        self.polyphony += RATE * (together - self.polyphony)
