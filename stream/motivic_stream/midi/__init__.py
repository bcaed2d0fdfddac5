"""MIDI ports, for input and output alike."""
