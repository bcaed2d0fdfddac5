"""A key, and how it spells each pitch, which MIDI does not say.

Names lie on the line of fifths: F is -1, C is 0, G is 1, and F# is 6. A pitch takes the name that
is nearest to the middle of its key, so that 68 is Ab in C major and G# in A minor.
"""

from typing import NamedTuple

STEP = 2
"""The most semitones between neighbours in a scale; more is a leap."""


class Tonality(NamedTuple):
    tonic: int
    """A pitch class, with 0 for C."""
    minor: bool

    @property
    def name(self) -> str:
        return f"{self.spell(self.tonic)} {'minor' if self.minor else 'major'}"

    def spell(self, pitch: int) -> str:
        """Such as F#. A double sharp or flat is given as the white key that it is."""
        fifths = self._fifths(pitch)
        if not -8 <= fifths <= 12:
            fifths = (fifths + 1) % 12 - 1
        sharps, letter = divmod(fifths + 1, 7)
        return "FCGDAEB"[letter] + ("b", "", "#")[sharps + 1]

    def octave(self, pitch: int) -> int:
        """That of its letter, with middle C in 4: so Cb4 is the key below it."""
        name = self.spell(pitch)
        return (pitch - name.endswith("#") + name.endswith("b")) // 12 - 1

    def staff_step(self, pitch: int) -> int:
        """Steps of the staff above the C of MIDI note 0."""
        fifths = self._fifths(pitch)
        return 4 * fifths % 7 + 7 * ((pitch - (fifths + 1) // 7) // 12)

    def _fifths(self, pitch: int) -> int:
        """From the flat sixth to the sharp first in major, and the flat second on in minor."""
        flattest_tonic = -3 if self.minor else -5
        tonic = (7 * self.tonic - flattest_tonic) % 12 + flattest_tonic
        flattest = tonic - 4 - self.minor
        return (7 * pitch - flattest) % 12 + flattest


C_MAJOR = Tonality(0, minor=False)
