"""One track's events, decoded by mido one at a time.

mido's own loop over a track cannot be used: it takes the notes that follow a system message under
running status for more of that message, loses the time of unknown meta events, and gives up on
meta events that have no bearing on the notes.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from io import BytesIO

from mido import KeySignatureError, Message, MetaMessage, MidiTrack, UnknownMetaMessage
from mido.midifiles.meta import build_meta_message
from mido.midifiles.midifiles import read_byte, read_message, read_variable_int

SYSEX, ESCAPE, META = 0xF0, 0xF7, 0xFF
END, TEMPO, TIME_SIGNATURE = 0x2F, 0x51, 0x58
MARKERS = 0x06, 0x07
"""Some programs save their markers as cue points."""
NAMES = 0x03, 0x04
"""Of the track, and of its instrument."""
PORTS = 0x09, 0x21
PROGRAM_CHANGE = 0xC0
"""Below this status, a message's first data byte says which key or controller is meant."""
UNDEFINED = (0xF4, 0xF5, 0xF9, 0xFD)
MAX_QUANTITY_BYTES = 4


@dataclass(slots=True)
class Track:
    """Events with their times in ticks from the start."""

    messages: list[tuple[int, bytes]] = field(default_factory=list)
    tempos: list[tuple[int, int]] = field(default_factory=list)
    signatures: list[tuple[int, MetaMessage]] = field(default_factory=list)
    markers: list[tuple[int, bytes]] = field(default_factory=list)
    length: int = 0
    port: bytes = b"\0"
    """Its number, or its device's name."""
    name: bytes = b""


def read_track(body: bytes, number: int) -> Track:
    """What is played, and what times it. Raises ValueError if the track is damaged."""
    track, tick = Track(), 0
    with _naming(number):
        for tick, status, data in _events(body):
            if status < SYSEX:
                track.messages.append((tick, data))
            elif status == SYSEX and _is_whole_sysex(data):
                track.messages.append((tick, b"\xf0" + data))
            elif status == META and data[0] == TEMPO:
                if len(data) < 4 or not (tempo := build_meta_message(TEMPO, data[1:]).tempo):
                    raise ValueError("a tempo is missing or zero")
                track.tempos.append((tick, tempo))
            elif status == META and data[0] == TIME_SIGNATURE and _is_a_metre(data[1:]):
                track.signatures.append((tick, build_meta_message(TIME_SIGNATURE, data[1:])))
            elif status == META and data[0] in MARKERS:
                track.markers.append((tick, data[1:]))
            elif status == META and data[0] in PORTS:
                track.port = data[1:]
            elif status == META and data[0] in NAMES:
                track.name = track.name or data[1:]
    track.length = tick
    return track


def copy_track(body: bytes, number: int) -> MidiTrack:
    """Every event that belongs in a file. Raises ValueError if the track is damaged."""
    track, before = MidiTrack(), 0
    with _naming(number):
        for tick, status, data in _events(body):
            if status < SYSEX:
                message = Message.from_bytes(data)
            elif status == SYSEX and _is_whole_sysex(data):
                message = Message("sysex", data=data[:-1])
            elif status == META:
                message = _meta_message(data[0], data[1:])
            else:
                continue
            message.time, before = tick - before, tick
            track.append(message)
    return track


@contextmanager
def _naming(number: int) -> Iterator[None]:
    try:
        yield
    except EOFError as error:
        raise ValueError(f"track {number} is damaged: it ends within an event") from error
    except (OSError, ValueError) as error:
        raise ValueError(f"track {number} is damaged: {error}") from error


def _meta_message(kind: int, data: bytes) -> MetaMessage:
    """One that mido cannot decode is kept as it is."""
    try:
        return build_meta_message(kind, data)
    except KeySignatureError, LookupError, ValueError:
        return UnknownMetaMessage(kind, data)


def _is_whole_sysex(data: bytes) -> bool:
    return data.endswith(b"\xf7") and data[:-1].isascii()


def _is_a_metre(data: bytes) -> bool:
    return len(data) >= 4 and 0 < data[0] < 128 and data[1] <= 6


def _events(body: bytes) -> Iterator[tuple[int, int, bytes]]:
    """Each event's tick, status and bytes. A meta event's bytes start with its type."""
    stream, tick, running = BytesIO(body), 0, 0
    padding_from = len(body.rstrip(b"\x00\x1a\xff"))
    while stream.tell() < len(body):
        tick += _quantity(stream, body)
        status = read_byte(stream)
        if status < 0x80:
            if not running:
                raise ValueError("data comes before any status byte")
            status = running
            stream.seek(-1, 1)
        if status < SYSEX:
            running, first = status, stream.tell()
            message = read_message(stream, status, [], 0, clip=True)
            # A value that is too large is a common slip; a key that is too large is lost framing.
            if status < PROGRAM_CHANGE and body[first] > 127:
                raise ValueError("a key or controller number is over 127")
            yield tick, status, bytes(message.bytes())
        elif status == META:
            kind = read_byte(stream)
            yield tick, status, bytes([kind]) + _counted_bytes(stream, body)
            if kind == END and stream.tell() >= padding_from:
                return
        elif status in (SYSEX, ESCAPE):
            yield tick, status, _counted_bytes(stream, body)
        else:  # Clock and its kin have no place in a file, but recorders leave them there.
            if status not in UNDEFINED:
                read_message(stream, status, [], 0)
            yield tick, status, b""


def _quantity(stream: BytesIO, body: bytes) -> int:
    at = stream.tell()
    if body[at : at + 1] > b"\x7f" and min(body[at : at + MAX_QUANTITY_BYTES]) > 127:
        raise ValueError("a time or length has no end")
    quantity: int = read_variable_int(stream)
    return quantity


def _counted_bytes(stream: BytesIO, body: bytes) -> bytes:
    size = _quantity(stream, body)
    if len(data := stream.read(size)) < size:
        raise EOFError
    return data
