"""Finds the beat and the bar, from the playing of all channels together or from MIDI clock.

`accents` rates each onset, `pulse` finds the `guess` at the beat that explains them best, and
`bars` counts those beats. The `stage` says when a beat has come, unless the `clock` does.
"""

from motivic.rhythm.clock import Clock
from motivic.rhythm.stage import Rhythm

__all__ = ["Clock", "Rhythm"]
