"""One track, checked from end to end. Its messages stay as bytes until they are played."""

import struct
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from motivic import midi
from motivic_stream.midi.files import events
from motivic_stream.midi.files.events import META, TrackEvent, track_events
from motivic_stream.midi.messages import CHANNEL_BITS, KIND_BITS, on_channel

_TIMING = struct.Struct("=QB3s")
"""A tempo or a time signature: its tick, its type and its first bytes."""


@dataclass(slots=True)
class Track:
    """Times are in ticks from the start, and channels count from 0."""

    body: bytes
    length: int = 0
    last_message: int = 0
    message_count: int = 0
    name: bytes = b""
    port: bytes = b"\0"
    """Its number, or its device's name."""
    programs: dict[int, int | None] = field(default_factory=dict)
    """As `first_programs` gives them."""
    moves: dict[int, list[int]] = field(default_factory=dict)
    """The channels to which a channel's messages go instead."""
    packed_timing: bytearray = field(default_factory=bytearray)

    def messages(self) -> Iterator[TrackEvent]:
        for tick, event in track_events(self.body):
            if event[0] < midi.SYSEX and (channels := self.moves.get(event[0] & CHANNEL_BITS)):
                for channel in channels:
                    yield tick, on_channel(channel, event)
            elif event[0] <= midi.SYSEX:
                yield tick, event

    def meta_events(self, *types: int) -> Iterator[TrackEvent]:
        """The data of those of these types. It decodes the whole track to find them."""
        for tick, event in track_events(self.body):
            if event[0] == META and event[1] in types:
                yield tick, event[2:]

    def timing(self, wanted: int) -> Iterator[TrackEvent]:
        """The data of its tempos, or of its time signatures, with no need to decode the track."""
        for tick, kind, data in _TIMING.iter_unpack(self.packed_timing):
            if kind == wanted:
                yield tick, data

    def channels_played(self) -> set[int]:
        return {moved for channel in self.programs for moved in self.moves.get(channel, [channel])}


def read_track(body: bytes, number: int) -> Track:
    """Raises ValueError if the track is damaged."""
    track = Track(body)
    try:
        track.programs = first_programs(_survey(track))
    except ValueError as error:
        raise ValueError(f"track {number} is damaged: {error}") from error
    return track


def first_programs(messages: Iterable[bytes]) -> dict[int, int | None]:
    """For each channel that is played on, the program that was chosen by its first note."""
    chosen: dict[int, int] = {}
    playing: dict[int, int | None] = {}
    for message in messages:
        channel = message[0] & CHANNEL_BITS
        if channel in playing:
            continue
        if message[0] & KIND_BITS == midi.PROGRAM:
            chosen[channel] = message[1]
        elif midi.is_note_on(message):
            playing[channel] = chosen.get(channel)
    return playing


def _survey(track: Track) -> Iterator[bytes]:
    """Its messages. On the way, it fills in the track's other fields."""
    for tick, event in track_events(track.body):
        track.length = tick
        if event[0] <= midi.SYSEX:
            track.last_message = tick
            track.message_count += 1
            yield event
        elif event[0] == META:
            _take_meta_event(track, event[1], event[2:])


def _take_meta_event(track: Track, kind: int, data: bytes) -> None:
    if kind == events.TEMPO and (len(data) < 3 or not any(data[:3])):
        raise ValueError("a tempo is missing or zero")
    if kind == events.TEMPO or (kind == events.TIME_SIGNATURE and _is_a_metre(data)):
        track.packed_timing += _TIMING.pack(track.length, kind, data)
    elif kind in (events.PORT, events.DEVICE_NAME):
        track.port = data
    elif kind in (events.TRACK_NAME, events.INSTRUMENT_NAME):
        track.name = track.name or data


def _is_a_metre(data: bytes) -> bool:
    """The beats in a bar come first, and then their unit as a power of two."""
    return len(data) >= 4 and 0 < data[0] < 128 and data[1] <= 6
