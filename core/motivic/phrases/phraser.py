"""The phrase level of one melody: a verdict on each onset, and a second one a few notes later."""

from collections import deque
from collections.abc import Callable, Sequence

from motivic.phrases.features import HINDSIGHT, Context, Features
from motivic.phrases.models import Models
from motivic.phrases.segmenter import Segmenter
from motivic.phrases.step import Step

WORTH_A_SECOND_LOOK = 0.04
"""Notes with a lower chance are not judged again."""
RELUCTANCE = 0.03
"""How far past the threshold hindsight must be to overturn what listeners were told."""
FIRST_SPAN = 4.0
"""Seconds that a phrase is expected to last until one has been heard."""

Revise = Callable[[Sequence[Step], Sequence[Step], str], None]
"""Takes the added starts, the removed ones and the reason."""


class Phraser:
    def __init__(self, first: Step, models: Models, revise: Revise) -> None:
        self._context = Context(first)
        self._models, self._revise = models, revise
        self._pending: deque[tuple[Step, Features]] = deque()
        self._opened = first.onset

    def hear(self, step: Step, segmenter: Segmenter, threshold: float, certain: bool) -> None:
        """Fill in the step's verdict. A `certain` step opens a phrase, whatever the models say."""
        features = self._context.live(step, segmenter)
        chance = 1.0 if certain else self._models.live(step, features)
        self._context.believe(step, chance)
        step.opens = chance >= threshold
        if step.opens:
            self._opened = step.onset
        if chance >= WORTH_A_SECOND_LOOK and not certain:
            self._pending.append((step, features))
        if self._pending and self._pending[0][0].index + HINDSIGHT <= step.index:
            self._look_back(threshold)

    def settle(self, threshold: float) -> None:
        """The melody has stopped: judge the notes that still wait for hindsight."""
        while self._pending:
            self._look_back(threshold)

    def progress(self, t: float) -> float:
        return min((t - self._opened) / (self._context.usual_span or FIRST_SPAN), 1.0)

    def _look_back(self, threshold: float) -> None:
        step, features = self._pending.popleft()
        chance = self._models.hindsight(step, self._context.hindsight(step, features))
        self._context.believe(step, chance)
        if step.opens and chance < threshold - RELUCTANCE:
            step.opens = False
            self._revise((), (step,), "hindsight")
        elif not step.opens and chance > threshold + RELUCTANCE:
            step.opens = True
            self._revise((step,), (), "hindsight")
