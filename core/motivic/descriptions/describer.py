"""Gives each note of a voice its description."""

from collections.abc import Sequence

from motivic.descriptions.dimensions import Dimension
from motivic.note import Note

ACCENT_VELOCITY = 10
"""A note is accented when its velocity is this far above the previous note's."""


class Describer:
    def __init__(self, dimensions: Sequence[Dimension]) -> None:
        self._rows = {
            (drum, first): [
                (row.name, row.value)
                for row in dimensions
                if row.pitched is not drum and not (first and row.reach)
            ]
            for drum in (False, True)
            for first in (False, True)
        }

    def describe(self, before: Note | None, note: Note) -> None:
        """Fill in the note's fields, given the one before it in its voice."""
        if before:
            note.index = before.index + 1
            note.ioi = note.onset - before.onset
            note.accent = note.velocity - before.velocity >= ACCENT_VELOCITY
        note.description = tuple(
            [
                (name, value)
                for name, measure in self._rows[note.drum, before is None]
                if (value := measure(before or note, note)) is not None
            ]
        )
