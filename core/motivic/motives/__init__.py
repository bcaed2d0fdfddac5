"""Patterns become the few motives that are worth a cue."""

from motivic.settings import Settings


class MotiveSettings(Settings, frozen=True):
    pass
