"""Chooses which note of a stroke, if any, carries the tune.

A solo is all tune. Otherwise boosted trees rate the stroke's highest notes against
what has lately been played. `tests/training/melody.py` trains them through this same code.
"""

import math
from pathlib import Path

from motivic import trees
from motivic.lines.context import Context
from motivic.lines.texture import Texture
from motivic.note import Note

MODEL = Path(__file__).with_name("melody.json")
CANDIDATES = 3
"""How many notes of a stroke are considered, from the top."""
SOFTER = 5
"""How much softer than the top note a lower one may be, and still be considered."""
CERTAIN = 3.0
"""The log-odds at which a note needs no rival."""
STANDS_OUT = 20
"""How much louder than the top note an inner one must be, to begin the tune."""
LONGEST_REST = 30.0
"""Seconds, more than an interlude's, after which the accompaniment's top is taken for the tune."""


class Melody:
    def __init__(self) -> None:
        self.texture = Texture()
        self._context: Context | None = None
        self._log_odds = trees.load(MODEL).log_odds

    def choose(self, stroke: list[Note], now: float) -> Note | None:
        """Take the next stroke, sorted by pitch."""
        self.texture.hear(stroke, now)
        context = self._context
        if context is None or now - context.tune.last.onset > LONGEST_REST:
            best, odds = _first_guess(stroke), 0.0
            context = self._context = Context(best, self.texture)
        elif self.texture.is_solo:
            best, odds = stroke[-1], CERTAIN
        else:
            best, odds = self._likeliest(stroke, context, now)
        context.add(stroke, best, odds, now)
        return best if odds >= 0 else None

    def rate(self, note: Note, row: tuple[float, ...]) -> float:
        """The log-odds that the note, which the row describes, is in the tune."""
        return self._log_odds(row)

    def _likeliest(self, stroke: list[Note], context: Context, now: float) -> tuple[Note, float]:
        top = stroke[-1]
        if len(stroke) == 1:
            return top, self.rate(top, context.describe(stroke, -1, top.velocity, now))
        best, odds = top, -math.inf
        touch = [note.velocity for note in stroke]
        for index in range(len(stroke) - 1, -1, -1)[:CANDIDATES]:
            note = stroke[index]
            if note.velocity >= top.velocity - SOFTER:
                rival_touch = max(touch[:index] + touch[index + 1 :])
                rating = self.rate(note, context.describe(stroke, index, rival_touch, now))
                if rating > odds:
                    best, odds = note, rating
                if odds >= CERTAIN:
                    break
        return best, odds


def _first_guess(stroke: list[Note]) -> Note:
    """With nothing to go on, the top note, unless the one under it is clearly brought out."""
    if len(stroke) > 2 and stroke[-2].velocity >= stroke[-1].velocity + STANDS_OUT:
        return stroke[-2]
    return stroke[-1]
