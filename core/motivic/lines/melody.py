"""Chooses which note of a stroke, if any, carries the tune.

A solo is all tune. Otherwise boosted trees rate the stroke's highest notes against what has lately
been played, and the best is taken if its log-odds are at least 0. `training.melody` trains the
trees through this same code.

A soft chord that comes under a held note is not taken:

>>> melody = Melody(shipped_rater())
>>> melody.choose([Note(0.0, 72, 90, channel=1)], 0.0).pitch
72
>>> melody.choose([Note(0.25, pitch, 50, channel=1) for pitch in (48, 52)], 0.25) is None
True
"""

import math
from collections.abc import Callable, Sequence
from pathlib import Path

from motivic import trees
from motivic.lines.context import Context
from motivic.lines.texture import Texture
from motivic.note import Note

MODEL = Path(__file__).with_name("melody.json")

# A stroke's candidates are its highest notes, unless they are softer than the top one.
MAX_CANDIDATES = 3
MAX_VELOCITY_UNDER_TOP = 5
CERTAIN_LOG_ODDS = 3.0
"""Once a candidate has these, the lower ones are not rated."""

ACCENT_VELOCITY = 20
"""How much louder than the top note an inner one must be, to begin the tune."""
MAX_REST_SECONDS = 30.0
"""After a longer rest than any interlude, the accompaniment's top is taken for the tune."""

type Rater = Callable[[Note, Sequence[float]], float]
"""Gives the log-odds that a note is in the tune, from its `context.FEATURES`."""


def shipped_rater() -> Rater:
    model = trees.load(MODEL)
    return lambda _, features: model.log_odds(features)


class Melody:
    def __init__(self, rate: Rater) -> None:
        self.texture = Texture()
        self._context: Context | None = None
        self._rate = rate

    def choose(self, stroke: list[Note], now: float) -> Note | None:
        """Take the next stroke, sorted by pitch."""
        self.texture.hear(stroke, now)
        context = self._context
        if context is None or now - context.tune.last.onset > MAX_REST_SECONDS:
            best, odds = _first_guess(stroke), 0.0
            context = self._context = Context(best, self.texture)
        elif self.texture.is_solo:
            best, odds = stroke[-1], CERTAIN_LOG_ODDS
        else:
            best, odds = self._likeliest(stroke, context, now)
        context.add(stroke, best, odds, now)
        return best if odds >= 0 else None

    def _likeliest(self, stroke: list[Note], context: Context, now: float) -> tuple[Note, float]:
        top = stroke[-1]
        if len(stroke) == 1:
            return top, self._rate(top, context.describe(stroke, -1, top.velocity, now))
        best, odds = top, -math.inf
        touch = [note.velocity for note in stroke]
        for index in range(len(stroke) - 1, -1, -1)[:MAX_CANDIDATES]:
            note = stroke[index]
            if note.velocity >= top.velocity - MAX_VELOCITY_UNDER_TOP:
                rival_touch = max(touch[:index] + touch[index + 1 :])
                rating = self._rate(note, context.describe(stroke, index, rival_touch, now))
                if rating > odds:
                    best, odds = note, rating
                if odds >= CERTAIN_LOG_ODDS:
                    break
        return best, odds


def _first_guess(stroke: list[Note]) -> Note:
    """With nothing to go on, the top note, unless the one under it is clearly brought out."""
    if len(stroke) > 2 and stroke[-2].velocity >= stroke[-1].velocity + ACCENT_VELOCITY:
        return stroke[-2]
    return stroke[-1]
