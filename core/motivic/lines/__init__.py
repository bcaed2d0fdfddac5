"""Notes become lines: the melody, the other clear voices, and accompaniment."""

from motivic.lines.lines import Lines
from motivic.lines.settings import LineSettings

__all__ = ["LineSettings", "Lines"]
