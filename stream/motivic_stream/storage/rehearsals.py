"""Pieces to follow, given as MIDI files with markers: rehearsals, or scores."""

from collections.abc import Iterable
from pathlib import Path

from motivic.follow import Piece, Programme
from motivic.midi import is_note_on
from motivic_stream.errors import MotivicError
from motivic_stream.midi.files import MidiReader
from motivic_stream.midi.files.events import CUE_POINT, MARKER
from motivic_stream.midi.files.names import decoded
from motivic_stream.text import legible

LONGEST_MARKER = 1000
"""In bytes."""


def read_programme(paths: Iterable[Path]) -> list[Piece]:
    """Each piece is called by its file's stem."""
    programme = Programme()
    for path in paths:
        reader = MidiReader(path)
        markers = list(reader.meta_events(MARKER, CUE_POINT))  # programs save them as either
        notes = [(t, message[1]) for t, message in reader if is_note_on(message)]
        try:
            programme.add(Piece(legible(path.stem), notes, _as_text(markers)))
        except ValueError as error:
            raise MotivicError(f"{path} cannot be followed: {error}") from None
    return list(programme.values())


def _as_text(markers: list[tuple[float, bytes]]) -> list[tuple[float, str]]:
    if any(len(data) > LONGEST_MARKER for _, data in markers):
        raise ValueError(f"a marker is longer than {LONGEST_MARKER} bytes")
    texts = decoded([data for _, data in markers])
    return [(t, text) for (t, _), text in zip(markers, texts, strict=True)]
