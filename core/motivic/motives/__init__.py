"""Patterns become the few motives that are worth a cue.

`motives.py` hands each note to `ostinatos`, to the `tracker` of known motives, and to `candidates`
and `passages`, whose finds `discovery` judges. What is known is a `sheaf` among the `sheaves`, and
is told by the `announcer`. All matching is done by `openings`, `follower` and `likeness`.
"""

from motivic.motives.motives import Motives
from motivic.motives.settings import MotiveSettings
from motivic.motives.sheaves import Sheaves

__all__ = ["MotiveSettings", "Motives", "Sheaves"]
