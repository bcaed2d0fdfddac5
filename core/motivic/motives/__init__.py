"""Finds the motives, and knows them when they return.

    incipits, returns (Wilder) --+
                                 +--> discovery --> library --> recognition --> announcer
    cells (Lartillot) -----------+    novelty, scan

Both papers propose a `candidate`, from what a `player` has played. `discovery` scans the past for
it, and admits it to the `library` if it is dominant. From then on, `recognition` follows each
`motive` among all the notes. The `announcer` counts occurrences and describes their `variation`.
"""

from motivic.motives.library import Library
from motivic.motives.motive import Motive
from motivic.motives.settings import MotiveSettings
from motivic.motives.stage import Motives

__all__ = ["Library", "Motive", "MotiveSettings", "Motives"]
