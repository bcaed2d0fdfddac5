"""Which keys are being held, and whether more than one voice is playing.

Block chords are still a solo. A note that comes well under a held key is a second voice:

>>> texture = Texture()
>>> texture.hear([Note(0.0, 64, 80, channel=1), Note(0.0, 72, 80, channel=1)], 0.0)
>>> texture.is_solo
True
>>> texture.hear([Note(0.5, 48, 80, channel=1)], 0.5)
>>> texture.is_solo
False
"""

from dataclasses import dataclass

from motivic.note import LONGEST_HOLD, Note

LEGATO_SECONDS = 0.25
"""One voice's notes may overlap by this."""
MAX_HELD_KEYS = 10

# With these, one stray chord is forgotten in five strokes, and a full texture in sixty.
POLYPHONY_RATE = 0.05
MAX_SOLO_POLYPHONY = 0.04

# A stroke is a second voice's if it lies well under a held key, or soon follows a far higher one.
UNDER_HELD_SEMITONES = 5
FALL_SEMITONES = 12
FALL_SECONDS = 1.2
# How long it takes to forget one such stroke, and any number of them.
SECOND_VOICE_STROKES = 15
MAX_SECOND_VOICE_STROKES = 300

SEQUENCED_SPREAD_SECONDS = 0.0025
"""A MIDI cable takes about a millisecond for each note of a sequenced chord."""
RAGGEDNESS_RATE = 0.15


@dataclass(slots=True)
class HeldKey:
    note: Note
    overlapped_since: float
    second_voice_before: int
    """The texture's count before this key had a say in it."""


class Texture:
    def __init__(self) -> None:
        self.held: list[HeldKey] = []
        """The keys of earlier strokes that are still down."""
        self.polyphony = 0.0
        """The recent share of strokes that sounded with another voice."""
        self.raggedness = 0.5
        """The recent share of chords whose notes were not exactly together, as under real hands."""
        self.is_solo = True
        """Also for a tune over a drone, in octaves, or on top of block chords."""
        self._previous: list[Note] = []
        self._second_voice = 0
        """Counts down the strokes until a voice that moves by itself is forgotten."""

    def hear(self, stroke: list[Note], now: float) -> None:
        """Take the next stroke, sorted by pitch."""
        if overlaps := len(stroke) > 1:
            ragged = abs(stroke[0].onset - stroke[-1].onset) > SEQUENCED_SPREAD_SECONDS
            self.raggedness += RAGGEDNESS_RATE * (ragged - self.raggedness)
        held, top, count, independent = [], stroke[-1].pitch, self._second_voice, False
        if self._previous:
            last = self._previous[-1]
            independent = last.pitch - top > FALL_SEMITONES and now < last.onset + FALL_SECONDS
        for key in self.held:
            note = key.note
            if note.key_up is not None:
                overlaps = overlaps or note.key_up - key.overlapped_since > LEGATO_SECONDS
            elif now - note.onset < LONGEST_HOLD:
                held.append(key)
                if now - key.overlapped_since > LEGATO_SECONDS:
                    overlaps, independent = True, independent or note.pitch > top
            else:  # It was a drone or a stuck key, so what came under it was no second voice.
                count = min(count, key.second_voice_before)
        for note in self._previous:
            if note.key_up is None and now - note.onset < LONGEST_HOLD:
                held.append(HeldKey(note, now, count))
                independent = independent or note.pitch - top >= UNDER_HELD_SEMITONES
        self.held, self._previous = held[-MAX_HELD_KEYS:], stroke.copy()
        if independent:
            count = min(count + SECOND_VOICE_STROKES, MAX_SECOND_VOICE_STROKES)
        elif count:
            count -= 1
        self._second_voice = count
        self.polyphony += POLYPHONY_RATE * (overlaps - self.polyphony)
        self.is_solo = self.polyphony < MAX_SOLO_POLYPHONY or not count

    def hear_rest_of_chord(self) -> None:
        """The last stroke was only the top of one. That matters if it passed for a single note."""
        if self.is_solo and len(self._previous) == 1:
            self.polyphony += POLYPHONY_RATE * (1 - self.polyphony)
