"""Notes become lines: the melody, the other clear voices, and accompaniment.

`stage` keeps a `part` for each channel, which offers each stroke to `melody` and then to `voices`.
`texture` tells a solo from accompanied playing. In the latter, a model picks the melody's note by
the features in `context`, which draws on `layers` and `habits`. Those features call the melody so
far the *tune*, and the rest the *backing*.
"""

from motivic.lines.settings import LineSettings
from motivic.lines.stage import Lines

__all__ = ["LineSettings", "Lines"]
