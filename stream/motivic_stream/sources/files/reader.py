"""Reads a MIDI file, or says in one line why it cannot."""

from pathlib import Path

from motivic_stream.errors import MotivicError
from motivic_stream.sources.files.chunks import split_chunks
from motivic_stream.sources.files.timing import Timed, play
from motivic_stream.sources.files.tracks import read_track

MAX_FILE_BYTES = 8 * 2**20
"""Half an hour of dense concert piano, with pedal, takes about 0.2 MiB."""
ONE_AFTER_ANOTHER = 2
"""The type of file whose tracks are separate pieces."""


def read_midi(path: Path, *, metre: bool = False) -> list[Timed]:
    """The file's whole messages in playing order, each with its time in seconds.

    With `metre`, its bars come too, as a sequencer would send them: Start, clock and the
    time-signature message.
    """
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
        return _decode(data, metre)
    except OSError as error:
        raise MotivicError(f"{path}: {error.strerror}") from error
    except ValueError as error:
        raise MotivicError(f"{path}: {error}") from error


def _decode(data: bytes, metre: bool) -> list[Timed]:
    if len(data) > MAX_FILE_BYTES:
        raise ValueError(f"larger than the limit of {MAX_FILE_BYTES >> 20} MiB for a MIDI file")
    kind, division, bodies = split_chunks(data)
    tracks = [read_track(body, number) for number, body in enumerate(bodies, 1)]
    pieces = [[track] for track in tracks] if kind == ONE_AFTER_ANOTHER else [tracks]
    return play(pieces, division, metre)
