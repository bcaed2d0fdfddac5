"""Reads a MIDI file, or says in one line why it cannot."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from mido import MidiFile

from motivic_stream.errors import MotivicError
from motivic_stream.midi.files.chunks import split_chunks
from motivic_stream.midi.files.instruments import separated
from motivic_stream.midi.files.names import instrument_names
from motivic_stream.midi.files.timing import Timed, play
from motivic_stream.midi.files.tracks import Track, copy_track, read_track

MAX_FILE_BYTES = 8 * 2**20
"""Half an hour of dense concert piano, with pedal, takes about 0.2 MiB."""
ONE_AFTER_ANOTHER = 2
"""The type of file whose tracks are separate pieces."""


def read_midi(path: Path, *, metre: bool = False) -> list[Timed]:
    """The file's whole messages in playing order, each with its time in seconds.

    With `metre`, its bars come too, as a sequencer would send them: Start, clock and the
    time-signature message.
    """
    with _contents(path) as data:
        return play(*_pieces(data), metre)


def read_named_midi(path: Path, *, metre: bool = False) -> tuple[list[Timed], dict[int, str]]:
    """The file's messages, and the names of its instruments by channel."""
    with _contents(path) as data:
        pieces, division = _pieces(data)
        messages = play(pieces, division, metre)
        return messages, instrument_names(pieces, messages)


def read_marked_midi(path: Path) -> tuple[list[Timed], list[Timed]]:
    """The file's messages, and the bytes of its markers' texts, timed likewise."""
    with _contents(path) as data:
        pieces, division = _pieces(data)
        marked = [[replace(track, messages=track.markers) for track in each] for each in pieces]
        return play(pieces, division, metre=False), play(marked, division, metre=False)


def load_midi(path: Path) -> MidiFile:
    """The file as mido would hold a clean copy of it, for editing and saving."""
    with _contents(path) as data:
        kind, division, bodies = split_chunks(data)
        tracks = [copy_track(body, number) for number, body in enumerate(bodies, 1)]
        return MidiFile(type=kind or int(len(tracks) > 1), ticks_per_beat=division, tracks=tracks)


def _pieces(data: bytes) -> tuple[list[list[Track]], int]:
    """The tracks that play together, and the file's unit of time."""
    kind, division, bodies = split_chunks(data)
    tracks = [read_track(body, number) for number, body in enumerate(bodies, 1)]
    pieces = [[track] for track in tracks] if kind == ONE_AFTER_ANOTHER else [separated(tracks)]
    return pieces, division


@contextmanager
def _contents(path: Path) -> Iterator[bytes]:
    """The file's bytes. Whatever is found wrong with them is reported under its name."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise ValueError(f"larger than the limit of {MAX_FILE_BYTES >> 20} MiB for a MIDI file")
        yield data
    except OSError as error:
        raise MotivicError(f"{path}: {error.strerror}") from error
    except ValueError as error:
        raise MotivicError(f"{path}: {error}") from error
