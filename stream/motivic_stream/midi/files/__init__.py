"""MIDI files as people really have them: chunks -> events -> tracks -> timing -> reader."""

from motivic_stream.midi.files.reader import MAX_FILE_BYTES, MidiReader, TimedMessage, read_midi

__all__ = ["MAX_FILE_BYTES", "MidiReader", "TimedMessage", "read_midi"]
