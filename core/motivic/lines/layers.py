"""Running means over the tune, and over its backing."""

import math

from motivic.note import LONGEST_HOLD, Note

# How far each note pulls a running mean.
FAST_RATE = 0.2
MEDIUM_RATE = 0.1
USUAL_RATE = 0.007

DETACHED_SECONDS = 0.02
"""With more than this between a key's rise and the next note, the two are not joined."""

# Longer notes and waits count as these, so that a phrase's end does not skew the means.
MAX_LENGTH_SECONDS = 0.8
MAX_WAIT_SECONDS = 2.0


class Layer:
    """The tune or its backing. `register` is a mean of pitches, and `touch` one of velocities."""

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
        self.register += FAST_RATE * weight * (note.pitch - self.register)
        self.touch += FAST_RATE * weight * (note.velocity - self.touch)
        self.detachment += MEDIUM_RATE * (
            (rest(last, note.onset) > DETACHED_SECONDS) - self.detachment
        )
        self.weight += weight - USUAL_RATE * self.weight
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
        wait = note.onset - last.onset
        self.pace += FAST_RATE * (
            (wait if wait < MAX_WAIT_SECONDS else MAX_WAIT_SECONDS) - self.pace
        )
        self.unevenness += MEDIUM_RATE * (abs(velocity - last.velocity) - self.unevenness)
        share = weight / self.weight
        self.usual_register += share * (pitch - self.usual_register)
        self.register_spread += share * (abs(pitch - self.usual_register) - self.register_spread)
        self.touch_spread += share * (abs(velocity - self.usual_touch) - self.touch_spread)
        length = wait if last.key_up is None else last.key_up - last.onset
        self.usual_length += share * (
            (length if length < MAX_LENGTH_SECONDS else MAX_LENGTH_SECONDS) - self.usual_length
        )


def rest(note: Note, now: float) -> float:
    """Seconds since the note's key came up, or -1 while it is held."""
    if note.key_up is not None:
        return now - note.key_up
    return -1.0 if now - note.onset < LONGEST_HOLD else now - note.onset
