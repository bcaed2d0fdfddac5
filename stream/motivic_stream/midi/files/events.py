"""A track's bytes as events, and the numbers with which a file stores them.

mido's reader cannot be used: it takes the notes that follow a system message under running status
for more of that message, loses the time of unknown meta events, gives up on meta events that have
no bearing on the notes, and keeps an object for every message.
"""

from collections.abc import Iterator

from motivic.midi import END_OF_SYSEX, NOTE_OFF, PROGRAM, SYSEX
from motivic_stream.midi.messages import DATA_BYTES, is_whole

type TrackEvent = tuple[int, bytes]
"""Its tick, and its status and data. A meta event's data begins with its type, and has no length.

A status above SYSEX, other than META, is that of something that only takes up time.
"""

META = 0xFF
ESCAPE = END_OF_SYSEX
"""Marks bytes that are no whole message."""

# Types of meta event.
TEXT = 0x01
TRACK_NAME = 0x03
INSTRUMENT_NAME = 0x04
MARKER = 0x06
CUE_POINT = 0x07
DEVICE_NAME = 0x09
PORT = 0x21
END_OF_TRACK = 0x2F
TEMPO = 0x51
TIME_SIGNATURE = 0x58
SEQUENCER_SPECIFIC = 0x7F

NON_COMMERCIAL = 0x7D
"""The manufacturer's id that anyone may use."""
MAX_QUANTITY_BYTES = 4
_PADDING = b"\x00\x1a\xff"
_STATUS = [bytes([status]) for status in range(256)]
_CLIPPED = bytes([min(value, 127) for value in range(256)])


def track_events(body: bytes) -> Iterator[TrackEvent]:
    """Raises ValueError on coming to damage."""
    at = tick = running = 0
    size, padding_from = len(body), len(body.rstrip(_PADDING))
    try:
        while at < size:
            wait, at = _read_quantity(body, at)
            tick += wait
            if (status := body[at]) >= NOTE_OFF:
                at += 1
            elif not (status := running):
                raise ValueError("data comes before any status byte")
            if status == META:
                start, end = _counted_span(body, at + 1)
                data = body[at : at + 1] + body[start:end]
            elif status in (SYSEX, ESCAPE):
                start, end = _counted_span(body, at)
                data = body[start:end]
            else:
                end = at + DATA_BYTES[status]
                data = body[at:end]
            if end > size:
                raise IndexError
            at = end
            if status < SYSEX:
                running = status
                if not data.isascii():
                    data = _clipped(status, data)
            elif status == SYSEX and not is_whole(_STATUS[SYSEX] + data):
                status = ESCAPE
            elif status not in (SYSEX, ESCAPE, META) and not data.isascii():
                # Clock and its kin have no place in a file, but recorders leave them there.
                raise ValueError("a system message has a data byte over 127")
            yield tick, _STATUS[status] + data
            if status == META and data[0] == END_OF_TRACK and at >= padding_from:
                return
    except IndexError:
        raise ValueError("it ends within an event") from None


def stored(event: bytes) -> bytes:
    """As a file has it: a system exclusive message or a meta event states its length."""
    head = {SYSEX: 1, META: 2}.get(event[0])
    return event[:head] + quantity(len(event) - head) + event[head:] if head else event


def quantity(number: int) -> bytes:
    """Seven bits a byte, with the top bit set on all but the last: 200 is 81 48."""
    digits = [number & 0x7F]
    while number := number >> 7:
        digits.append(number & 0x7F | 0x80)
    return bytes(reversed(digits))


def _read_quantity(body: bytes, start: int) -> tuple[int, int]:
    """The number, and where what follows it begins."""
    number, at = 0, start
    while (byte := body[at]) > 0x7F:
        number, at = (number | byte & 0x7F) << 7, at + 1
        if at - start == MAX_QUANTITY_BYTES:
            raise ValueError("a time or length has no end")
    return number | byte, at + 1


def _counted_span(body: bytes, at: int) -> tuple[int, int]:
    """The start and end of data that follows its length."""
    length, start = _read_quantity(body, at)
    return start, start + length


def _clipped(status: int, data: bytes) -> bytes:
    """A value that is too large is a common slip; a key that is too large is lost framing."""
    if status < PROGRAM and data[0] > 127:
        raise ValueError("a key or controller number is over 127")
    return data.translate(_CLIPPED)
