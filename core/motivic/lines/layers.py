"""Running means over the tune, and over its backing."""

import math

from motivic.note import LONGEST_HOLD, Note

RECENT, SLOW, USUAL = 0.2, 0.05, 0.007
"""How far each note pulls the running means."""
DETACHED = 0.02
"""Seconds between a key's rise and the next note, from which the two are not joined."""
LONG_NOTE, LONG_GAP = 0.8, 2.0
"""Seconds beyond which a length and a gap do not count, lest a phrase's end skew the means."""


class Layer:
    """One strand of the music."""

    def __init__(self, first: Note) -> None:
        self.last = first
        self.register = float(first.pitch)
        self.touch = self.usual_touch = float(first.velocity)
        self.detachment = 0.0
        self.weight = 0.01
        """How much has gone into the usual values."""
        self.played = [-math.inf] * 128
        """When it last had each pitch."""

    def add(self, note: Note, weight: float) -> None:
        last, self.last = self.last, note
        self.played[note.pitch] = note.onset
        self.register += RECENT * weight * (note.pitch - self.register)
        self.touch += RECENT * weight * (note.velocity - self.touch)
        self.detachment += 2 * SLOW * ((rest(last, note.onset) > DETACHED) - self.detachment)
        self.weight += weight - USUAL * self.weight
        self.usual_touch += weight / self.weight * (note.velocity - self.usual_touch)


class Tune(Layer):
    """Also knows its pace, the length of its notes, and how far it strays from what is usual."""

    def __init__(self, first: Note) -> None:
        super().__init__(first)
        self.usual_register = float(first.pitch)
        self.pace, self.unevenness, self.usual_length = 0.5, 0.0, 0.0
        self.register_spread = self.touch_spread = 0.0

    def add(self, note: Note, weight: float) -> None:
        last, pitch, velocity = self.last, note.pitch, note.velocity
        Layer.add(self, note, weight)  # Quicker than super().
        gap = note.onset - last.onset
        self.pace += RECENT * ((gap if gap < LONG_GAP else LONG_GAP) - self.pace)
        self.unevenness += 2 * SLOW * (abs(velocity - last.velocity) - self.unevenness)
        share = weight / self.weight
        self.usual_register += share * (pitch - self.usual_register)
        self.register_spread += share * (abs(pitch - self.usual_register) - self.register_spread)
        self.touch_spread += share * (abs(velocity - self.usual_touch) - self.touch_spread)
        length = gap if last.key_up is None else last.key_up - last.onset
        self.usual_length += share * (
            (length if length < LONG_NOTE else LONG_NOTE) - self.usual_length
        )


def rest(note: Note, now: float) -> float:
    """Seconds since the note's key came up, or -1 while it is held."""
    if note.key_up is not None:
        return now - note.key_up
    return -1.0 if now - note.onset < LONGEST_HOLD else now - note.onset
