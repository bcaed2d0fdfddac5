"""Finds the beat and the bar, from the playing of all channels together or from MIDI clock.

`accents` rates each onset. `pulse` searches for the `guess` at the beat that explains them best, by
the `grid` of places in a beat and the likely `tempos`. `bars` counts those beats, by their `signs`
of stress. The `stage` says when a beat has come, unless the `clock` does.
"""

from motivic.rhythm.clock import Clock
from motivic.rhythm.stage import Rhythm

__all__ = ["Clock", "Rhythm"]
