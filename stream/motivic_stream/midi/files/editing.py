"""A file that has been read, as mido's objects, for editing and saving."""

from mido import KeySignatureError, Message, MetaMessage, MidiFile, MidiTrack, UnknownMetaMessage

from motivic.midi import SYSEX
from motivic_stream.midi.files.events import META, stored, track_events
from motivic_stream.midi.files.reader import MidiReader
from motivic_stream.midi.files.tracks import Track


def editable(reader: MidiReader) -> MidiFile:
    """With every event that belongs in a file, on its own track, tick and channel."""
    tracks = [_copy(track) for track in reader.tracks]
    kind = reader.kind or int(len(tracks) > 1)
    return MidiFile(type=kind, ticks_per_beat=reader.division, tracks=tracks)


def _copy(track: Track) -> MidiTrack:
    copy, before = MidiTrack(), 0
    for tick, event in track_events(track.body):
        if event[0] <= SYSEX or event[0] == META:
            message = _meta_message(event) if event[0] == META else Message.from_bytes(event)
            message.time, before = tick - before, tick
            copy.append(message)
    return copy


def _meta_message(event: bytes) -> MetaMessage:
    """One that mido cannot decode, or would write otherwise, is kept as it is."""
    data = list(stored(event))
    try:
        if (message := MetaMessage.from_bytes(data.copy())).bytes() == data:
            return message
    except KeySignatureError, LookupError, ValueError:
        pass
    return UnknownMetaMessage(event[1], event[2:])
