"""Motives that come from outside the music: taught by name, or kept from an earlier run."""

import math
from itertools import pairwise

from motivic.catalog import KnownMotive
from motivic.events import Occurrence
from motivic.motives.sheaf import FEWEST_NOTES, MOST_NOTES, Sheaf
from motivic.note import DRUM_CHANNEL, Note


def form_notes(notes: Occurrence, *, drum: bool) -> list[Note]:
    """Raises ValueError unless these are one line of a motive's size."""
    if not FEWEST_NOTES <= len(notes) <= MOST_NOTES:
        raise ValueError(f"a motive has {FEWEST_NOTES} to {MOST_NOTES} notes, not {len(notes)}")
    if not all(math.isfinite(onset) and 0 <= pitch < 128 for onset, pitch in notes):
        raise ValueError("a motive's onsets must be finite, and its pitches from 0 to 127")
    line = [
        Note(onset, pitch, 64, DRUM_CHANNEL if drum else 1, drum, line=0, index=index)
        for index, (onset, pitch) in enumerate(notes)
    ]
    for before, note in pairwise(line):
        note.ioi = note.onset - before.onset
        if note.ioi < 0:
            raise ValueError("a motive's notes must be in playing order")
    return line


def known(sheaf: Sheaf) -> KnownMotive:
    first = sheaf.first[:MOST_NOTES]  # added notes may have taken it past what can be restored
    start = first[0].onset
    return KnownMotive(
        id=sheaf.id,
        name=sheaf.name,
        notes=tuple([(round(note.onset - start, 4), note.pitch) for note in first]),
        drum=first[0].drum,
        section=sheaf.section,
        count=sheaf.count,
        salience=round(sheaf.salience, 3),
    )


def restored(motive: KnownMotive) -> Sheaf:
    if motive.count < 0 or not 0 <= motive.salience <= 1:
        raise ValueError("a motive's count cannot be negative, and its salience is from 0 to 1")
    sheaf = Sheaf(
        form_notes(motive.notes, drum=motive.drum), motive.id, motive.name, motive.section
    )
    sheaf.resume(motive.count, motive.salience)
    return sheaf
