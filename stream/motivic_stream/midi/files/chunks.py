"""Finds the tracks among the wrappers, foreign chunks and padding that mido refuses."""

import re
import struct
from typing import NamedTuple

from motivic_stream.midi.files.events import END_OF_TRACK, META

MAX_TRACKS = 0xFFFF
"""As many as a header can count."""
CLOSING = bytes((META, END_OF_TRACK))
"""How a track's last event begins."""
_HEADER = struct.Struct(">4sIhHh")
_CHUNK_HEAD_BYTES = 8
_RIFF_DATA = re.compile(rb"data(.{4})(?=MThd)", re.DOTALL)
_CHUNK = re.compile(rb"([ -~]{4})(.{4})", re.DOTALL)


class Chunks(NamedTuple):
    kind: int
    """The file's type: 0, 1 or 2."""
    division: int
    """Ticks in a crotchet or, if negative, a frame rate and the ticks in a frame."""
    tracks: list[bytes]


def split_chunks(data: bytes) -> Chunks:
    """Raises ValueError if the file is damaged."""
    if not data:
        raise ValueError("the file is empty")
    if data.startswith(b"RIFF") and (wrapper := _RIFF_DATA.search(data)):
        data = data[wrapper.end() :][: int.from_bytes(wrapper[1], "little")]
    name, size, kind, promised, division = _HEADER.unpack_from(data.ljust(_HEADER.size))
    at = _CHUNK_HEAD_BYTES + size
    if name != b"MThd" or min(at, len(data)) < _HEADER.size:
        raise ValueError("not a MIDI file")
    if kind not in range(3):
        raise ValueError(f"unknown type of MIDI file ({kind})")

    tracks = []
    while chunk := _CHUNK.match(data, at):
        name, size = chunk[1], int.from_bytes(chunk[2], "big")
        body = data[chunk.end() : chunk.end() + size]
        if name == b"MThd":
            raise ValueError("several MIDI files have been joined into one")
        if name == b"MTrk":
            tracks.append(body)
            if len(tracks) > MAX_TRACKS:
                raise ValueError(f"over the limit of {MAX_TRACKS:,} tracks")
            # Some programs overstate the last track's length; its closing event shows it whole.
            if len(body) < size and not body.endswith(CLOSING + b"\0"):
                raise ValueError(f"the file is cut short in track {len(tracks)}")
        elif len(body) < size:
            break
        at = chunk.end() + size

    if b"MTrk" in data[at:] or CLOSING in data[at:]:
        raise ValueError("the file is damaged: a chunk's length is wrong")
    if len(tracks) < max(1, promised):
        raise ValueError(f"the file is cut short or damaged: track {len(tracks) + 1} is missing")
    return Chunks(kind, division, tracks)
