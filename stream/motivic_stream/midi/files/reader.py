"""Reads a MIDI file, or says in one line why it cannot."""

from collections.abc import Iterator
from pathlib import Path

from motivic_stream.errors import MotivicError
from motivic_stream.midi.files.chunks import split_chunks
from motivic_stream.midi.files.instruments import separated
from motivic_stream.midi.files.names import instrument_names
from motivic_stream.midi.files.timing import (
    TempoMap,
    check_timing,
    clock_count,
    merged,
    metre_messages,
)
from motivic_stream.midi.files.tracks import Track, read_track

type TimedMessage = tuple[float, bytes]
"""Seconds from the start, and one whole message."""

MAX_FILE_BYTES = 8 * 2**20
"""Half an hour of dense concert piano, with pedal, takes about 0.2 MiB."""
ONE_AFTER_ANOTHER = 2
"""The type of file whose tracks are separate pieces."""


class MidiReader:
    """Yields a file's messages in playing order, as often as it is asked, and keeps only its bytes.

    The whole file is checked first, so that a bad one raises MotivicError before any message. With
    `metre`, its bars come too, as a sequencer would send them: Start, clock and time signatures.
    """

    def __init__(self, path: Path, *, metre: bool = False) -> None:
        self._metre = metre
        try:
            self.kind, self.division, bodies = split_chunks(_contents(path))
            self.tracks = [read_track(body, number) for number, body in enumerate(bodies, 1)]
            apart = self.kind == ONE_AFTER_ANOTHER
            self._pieces = [[each] for each in self.tracks] if apart else [separated(self.tracks)]
            check_timing(self._pieces, self.division, metre)
        except OSError as error:
            raise MotivicError(f"{path}: {error.strerror}") from error
        except ValueError as error:
            raise MotivicError(f"{path}: {error}") from error

    def __iter__(self) -> Iterator[TimedMessage]:
        for tracks, tempo_map in self.pieces():
            bars = [metre_messages(tracks, self.division)] if self._metre else []
            for tick, message in merged([*bars, *[track.messages() for track in tracks]]):
                yield tempo_map.seconds(tick), message

    def approximate_count(self) -> int:
        """Of its messages, for a progress bar."""
        clocks = [clock_count(tracks, self.division) for tracks in self._pieces if self._metre]
        return sum(clocks) + sum(track.message_count for track in self.tracks)

    def pieces(self) -> Iterator[tuple[list[Track], TempoMap]]:
        """The tracks that play together, with their timing. Each piece follows the one before."""
        start = 0.0
        for tracks in self._pieces:
            yield tracks, (tempo_map := TempoMap(tracks, self.division, start))
            start = tempo_map.seconds(max(track.length for track in tracks))

    def meta_events(self, *types: int) -> Iterator[tuple[float, bytes]]:
        """The time and the data of each that is of one of these types."""
        for tracks, tempo_map in self.pieces():
            for tick, data in merged([track.meta_events(*types) for track in tracks]):
                yield tempo_map.seconds(tick), data

    def instrument_names(self) -> dict[int, str]:
        """By channel, from 1."""
        return instrument_names(self._pieces, (message for _, message in self))


def read_midi(path: Path, *, metre: bool = False) -> list[TimedMessage]:
    """All of a `MidiReader`'s messages at once."""
    return list(MidiReader(path, metre=metre))


def _contents(path: Path) -> bytes:
    with path.open("rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise ValueError(f"larger than the limit of {MAX_FILE_BYTES >> 20} MiB for a MIDI file")
    return data
