"""Where MIDI messages come from."""
