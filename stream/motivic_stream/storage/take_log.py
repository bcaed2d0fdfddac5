"""What a take carries besides its messages: the settings, the commands and the cues, as they were.

Ids depend on all that an analyzer has ever heard, and on the timing of every note, so no second
analysis can be relied on to arrive at them. The cues themselves are kept instead.

The log is one zlib stream of JSON lines. It lies, in Base64, in sequencer-specific meta events,
which other programs pass over. It is data alone, and holds no path and no setting of the network.
"""

import zlib
from base64 import b64decode, b64encode
from collections.abc import Sequence
from pathlib import Path

import msgspec

from motivic import Config, events
from motivic_stream.midi.files import MAX_FILE_BYTES, MidiReader
from motivic_stream.midi.files.events import META, NON_COMMERCIAL, SEQUENCER_SPECIFIC
from motivic_stream.requests.packed import PackedCommand

META_HEAD = bytes([META, SEQUENCER_SPECIFIC])
SIGNATURE = bytes([NON_COMMERCIAL]) + b"Motivic1"
"""MIDI's id for non-commercial use, a name, and the log's version."""
PIECE_BYTES = 3000
MAX_LOG_BYTES = 64 * 2**20
"""Unpacked. An hour of concert piano takes about a tenth."""

Cue = (
    events.Motive
    | events.Expectation
    | events.Forgotten
    | events.Section
    | events.Cycle
    | events.Marker
    | events.Position
)
"""The events that have an id or a name from outside the take."""


class Settings(msgspec.Struct, frozen=True, tag=True):
    """The first entry. The take's time 0 was `start` on the clock that the others go by."""

    start: float
    config: Config


class Cued(msgspec.Struct, frozen=True, tag=True):
    """An event that listeners got."""

    event: Cue


class Found(msgspec.Struct, frozen=True, tag=True):
    """An event that the summary got, whether or not the cue policy let it pass."""

    event: events.Motive | events.Forgotten


class Obeyed(msgspec.Struct, frozen=True, tag=True):
    t: float
    command: PackedCommand


class Tally(msgspec.Struct, frozen=True, tag=True):
    """How many notes the take has so far, and sums over them, by which an edit shows."""

    notes: int = 0
    pitches: int = 0
    onsets: float = 0.0

    def after(self, onset: float, pitch: int) -> Tally:
        return Tally(self.notes + 1, self.pitches + pitch, round(self.onsets + onset, 4))


LogEntry = Settings | Cued | Found | Obeyed | Tally


class TakeLogEncoder:
    """Turns one take's entries into meta events. Every batch can be read as soon as it is there."""

    def __init__(self) -> None:
        self._packer, self._encoder = zlib.compressobj(), msgspec.json.Encoder()
        self.packed_size = self.unpacked_size = 0

    def meta_events(self, entries: Sequence[LogEntry]) -> list[bytes]:
        lines = self._encoder.encode_lines(entries)
        data = self._packer.compress(lines) + self._packer.flush(zlib.Z_SYNC_FLUSH)
        pieces = [data[at : at + PIECE_BYTES] for at in range(0, len(data), PIECE_BYTES)]
        metas = [META_HEAD + SIGNATURE + b64encode(piece) for piece in pieces]
        self.packed_size += sum(map(len, metas))
        self.unpacked_size += len(lines)
        return metas


def analysis_settings(config: Config) -> Config:
    """Without those of the live path, among which are paths, plugins and the broker's login."""
    return Config(**{name: getattr(config, name) for name in Config.__struct_fields__})


def read_log(reader: MidiReader) -> list[LogEntry]:
    """Raises ValueError if the log is damaged or too large."""
    metas = [data for _, data in reader.meta_events(SEQUENCER_SPECIFIC)]
    pieces = [b64decode(meta[len(SIGNATURE) :]) for meta in metas if meta.startswith(SIGNATURE)]
    try:
        lines = zlib.decompressobj().decompress(b"".join(pieces), MAX_LOG_BYTES + 1)
        if len(lines) > MAX_LOG_BYTES:
            raise ValueError(f"over the limit of {MAX_LOG_BYTES >> 20} MiB")
        return msgspec.json.Decoder(LogEntry).decode_lines(lines)
    except (zlib.error, RecursionError) as error:
        raise ValueError(error) from None


def has_log(path: Path) -> bool:
    """A pipe is not looked into, since it can be read only once."""
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return SIGNATURE in file.read(MAX_FILE_BYTES)
    except OSError:
        return False  # reading its messages will say why
