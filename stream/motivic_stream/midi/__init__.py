"""MIDI ports, messages and files, for input and output alike."""
