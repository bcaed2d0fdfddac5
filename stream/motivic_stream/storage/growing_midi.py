"""A Standard MIDI File that can be read at every moment while it grows.

mido writes only whole files, which would cost more with every minute recorded.
"""

import io
import os
from pathlib import Path

lazy import mido

from motivic_stream.midi.files import events
from motivic_stream.midi.files.chunks import CLOSING
from motivic_stream.midi.files.events import quantity, stored

TICKS_PER_SECOND = 10_000
EMPTY_TEXT = quantity(0) + stored(bytes([events.META, events.TEXT]))
TEXT, END_OF_TRACK = bytes([events.TEXT]), bytes([events.END_OF_TRACK])
"""One byte turns an empty text into the track's end, and back."""
LENGTH_AT, TRACK_AT = 18, 22
"""Where the track's length and its first event are in the file."""


class GrowingMidi:
    """One track, whose time starts at `start`. Raises FileExistsError rather than overwrite."""

    def __init__(self, path: Path, start: float) -> None:
        self.path, self.start = path, start
        self._tick, self._unwritten = 0, bytearray()
        empty = io.BytesIO()
        # At the default tempo, a beat is half a second.
        mido.MidiFile(type=0, ticks_per_beat=TICKS_PER_SECOND // 2, tracks=[[]]).save(file=empty)
        self.size = self._empty_size = empty.tell()
        self._file = path.open("xb", buffering=0)
        try:
            self._write(0, empty.getvalue())
        except OSError:
            self.close()
            raise

    @property
    def is_empty(self) -> bool:
        return self.size == self._empty_size

    @property
    def has_unwritten(self) -> bool:
        return bool(self._unwritten)

    def add(self, t: float, message: bytes) -> float:
        """Take a message, or a meta event's status, type and data. Returns its time in the file."""
        tick = max(self._tick, round((t - self.start) * TICKS_PER_SECOND))
        # Past the track's end, a delta that looks like an end would pass for damage.
        tick += CLOSING in quantity(tick - self._tick)
        self._unwritten += quantity(tick - self._tick) + stored(message)
        self._tick = tick
        return tick / TICKS_PER_SECOND

    def write(self) -> None:
        """Write past the track's end, lengthen the track, and only then move its end."""
        data, self._unwritten = self._unwritten + EMPTY_TEXT, bytearray()
        end = self.size
        self._write(end, data)
        os.fsync(self._file.fileno())
        self._write(LENGTH_AT, (end + len(data) - TRACK_AT).to_bytes(4))
        self.size += len(data)
        self._write(self.size - 2, END_OF_TRACK)
        self._write(end - 2, TEXT)

    def close(self) -> None:
        """Cut off whatever a failed write left behind, and leave no file without a message."""
        with self._file:
            self._file.truncate(self.size)
        if self.is_empty:
            self.path.unlink()

    def _write(self, at: int, data: bytes | bytearray) -> None:
        self._file.seek(at)
        while data:
            data = data[self._file.write(data) :]
