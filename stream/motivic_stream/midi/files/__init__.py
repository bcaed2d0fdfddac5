"""MIDI files as people really have them: chunks hold tracks, and tracks are merged and timed."""

from motivic_stream.midi.files.reader import (
    MAX_FILE_BYTES,
    load_midi,
    read_marked_midi,
    read_midi,
    read_named_midi,
)

__all__ = ["MAX_FILE_BYTES", "load_midi", "read_marked_midi", "read_midi", "read_named_midi"]
