"""Finds the tracks among the wrappers, foreign chunks and padding that mido refuses."""

import re
import struct
from io import BytesIO

from mido.midifiles.midifiles import read_file_header

END_OF_TRACK = b"\xff\x2f"
_RIFF_DATA = re.compile(rb"data(.{4})(?=MThd)", re.DOTALL)
_CHUNK = re.compile(rb"([ -~]{4})(.{4})", re.DOTALL)


def split_chunks(data: bytes) -> tuple[int, int, list[bytes]]:
    """The file's type, its time division and each track's bytes. Raises ValueError if damaged."""
    if not data:
        raise ValueError("the file is empty")
    if data.startswith(b"RIFF") and (wrapper := _RIFF_DATA.search(data)):
        data = data[wrapper.end() :][: int.from_bytes(wrapper[1], "little")]
    stream = BytesIO(data)
    try:
        kind, promised, division = read_file_header(stream)
    except (OSError, EOFError, struct.error) as error:
        raise ValueError("not a MIDI file") from error
    if kind not in range(3):
        raise ValueError(f"unknown type of MIDI file ({kind})")

    tracks, at = [], stream.tell()
    while chunk := _CHUNK.match(data, at):
        name, size = chunk[1], int.from_bytes(chunk[2], "big")
        body = data[chunk.end() : chunk.end() + size]
        if name == b"MThd":
            raise ValueError("several MIDI files have been joined into one")
        if name == b"MTrk":
            tracks.append(body)
            # Some programs overstate the last track's length; its closing event shows it whole.
            if len(body) < size and not body.endswith(END_OF_TRACK + b"\0"):
                raise ValueError(f"the file is cut short in track {len(tracks)}")
        elif len(body) < size:
            break
        at = chunk.end() + size

    if b"MTrk" in data[at:] or END_OF_TRACK in data[at:]:
        raise ValueError("the file is damaged: a chunk's length is wrong")
    if len(tracks) < max(1, promised & 0xFFFF):
        raise ValueError(f"the file is cut short or damaged: track {len(tracks) + 1} is missing")
    return kind, division, tracks
