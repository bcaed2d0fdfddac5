"""MIDI ports and codes, for input and output alike."""
