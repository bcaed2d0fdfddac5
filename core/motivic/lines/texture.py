"""Which keys are being held, and whether more than one voice is playing."""

from motivic.note import LONGEST_HOLD, Note

LEGATO = 0.25
"""Seconds by which one voice's notes may overlap."""
MOST_HELD = 10
RATE, SOLO = 0.05, 0.04
"""With these, one stray chord is forgotten in five strokes, and a full texture in sixty."""
DOUBT, MOST_DOUBT = 15, 300
"""Each sign of another voice takes so many strokes to be forgotten, and all at most so many."""
UNDER, LEAP, BREATH = 5, 12, 1.2
"""A stroke is another voice's if it lies so many semitones under a held key, or falls by more than
so many within so many seconds."""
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
        self._independence = 0
        """The strokes that it will take to forget the signs of a voice that moves by itself."""
        self._before: dict[Note, int] = {}
        """For each held key, how many those were when it was struck."""

    @property
    def is_solo(self) -> bool:
        """Or as good as one: a tune over a drone, in octaves, or on top of block chords."""
        return self.polyphony < SOLO or not self._independence

    def hear(self, stroke: list[Note], now: float) -> None:
        if together := len(stroke) > 1:
            ragged = abs(stroke[0].onset - stroke[-1].onset) > EXACT
            self.raggedness += RAGGED_RATE * (ragged - self.raggedness)
        held, top = {}, stroke[-1].pitch
        apart = any(n.pitch - top > LEAP and now < n.onset + BREATH for n in self._stroke[-1:])
        for note, since in self.held.items():
            if note.key_up is not None:
                together = together or note.key_up - since > LEGATO
            elif now - note.onset < LONGEST_HOLD:
                together = together or now - since > LEGATO
                apart = apart or (note.pitch > top and now - since > LEGATO)
                held[note] = since
            else:  # a drone, or a stuck key
                self._independence = min(self._independence, self._before[note])
        for note in self._stroke:
            if note.key_up is None and now - note.onset < LONGEST_HOLD:
                held[note] = now
                apart = apart or note.pitch - top >= UNDER
        while len(held) > MOST_HELD:
            del held[next(iter(held))]
        self._before = {note: self._before.get(note, self._independence) for note in held}
        self.held, self._stroke = held, stroke.copy()
        self._independence = max(0, min(MOST_DOUBT, self._independence + (DOUBT if apart else -1)))
        self.polyphony += RATE * (together - self.polyphony)
