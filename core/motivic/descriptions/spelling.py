"""A causal guess at each note's place on the staff, which MIDI does not carry."""

ADAPTATION = 1 / 24
"""How far each note pulls the key towards itself."""
D = 2
"""The middle of the white keys, on a line of fifths that has C at 0."""


class Spelling:
    """Spells a note with the name that lies nearest, in fifths, to the recent notes."""

    def __init__(self) -> None:
        self._centre = float(D)
        self._heard = 0

    def degree(self, pitch: int) -> int:
        """Steps of the staff above the C of MIDI note 0."""
        fifths = 7 * pitch % 12
        fifths += 12 * round((self._centre - fifths) / 12)
        self._heard += 1
        self._centre += (fifths - self._centre) * max(ADAPTATION, 1 / (self._heard + 1))
        # Beyond seven sharps or flats, go over to the enharmonic key.
        if abs(self._centre - D) > 8:
            self._centre += 12 if self._centre < D else -12
        sharps = (fifths + 1) // 7
        return 4 * fifths % 7 + 7 * ((pitch - sharps) // 12)
