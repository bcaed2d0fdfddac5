"""Knows a player of single notes, such as a flautist, for whom no chord need be awaited.

Say a flute begins to play. Its first six notes each wait for the chord window, and nothing joins
them, so the seventh is analysed at once. If a second note ever comes within the window, it makes
a stroke of its own, and the next 64 wait again. So they do after another channel's note, since a
band's chords and beats are heard across its players.
"""

import math

from motivic.note import Note

NOTES_AT_FIRST = 6
NOTES_AFTER_A_CHORD = 64
WIDEST_LEAP = 7
"""In semitones. A note further from the last may be another hand's, and the first of a chord."""
FRESH_START_SECONDS = 10.0
"""After such a rest, it may be another player."""


class SingleNotes:
    def __init__(self, window: float) -> None:
        self._window = window
        self._before: Note | None = None
        self._latest: Note | None = None
        self._needed = NOTES_AT_FIRST
        """How many more single notes it takes."""

    def is_alone(self, note: Note) -> bool:
        """Take the next note, and say whether it is likely to be a stroke by itself."""
        before, latest = self._before, self._latest
        self._before, self._latest = latest, note
        wait = note.onset - latest.onset if latest else math.inf
        is_held_over = before is not None and before.end is None  # legato joins only two
        if latest is None or wait > FRESH_START_SECONDS:
            self._before, self._needed = None, NOTES_AT_FIRST
        elif wait <= self._window or is_held_over or note.channel != latest.channel:
            self._needed = NOTES_AFTER_A_CHORD
        elif self._needed:
            self._needed -= 1
        is_near = latest is not None and abs(note.pitch - latest.pitch) <= WIDEST_LEAP
        return is_near and not self._needed
