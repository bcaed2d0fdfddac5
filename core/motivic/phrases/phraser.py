"""The phrase level of one melody: a verdict on each onset, and a second one a few notes later."""

from collections import deque
from collections.abc import Callable

from motivic.phrases.accompanied import Accompanied
from motivic.phrases.context import Context
from motivic.phrases.ending import is_in_a_rest
from motivic.phrases.features import HINDSIGHT, Features, Observer, with_hindsight
from motivic.phrases.groups import Change
from motivic.phrases.models import Models
from motivic.phrases.regrouping import Regrouping
from motivic.phrases.repeats import Repeats
from motivic.phrases.segmenter import Segmenter
from motivic.phrases.step import Step
from motivic.trees import log_odds, logistic

WORTH_A_SECOND_LOOK = 0.06
"""Notes with a lower chance are not judged again."""
RELUCTANCE = 0.1
"""How far past the threshold hindsight must be to overturn what listeners were told, as a share of
the threshold's distance from certainty."""
CAUTION, CAUTION_IN_A_REST = 1.0, 1.9
"""The log-odds that an ending needs beyond a boundary, since waiting would tell more."""
FIRST_SPAN = 4.0
"""Seconds that a phrase is expected to last until one has been heard."""


class Phraser:
    def __init__(
        self, first: Step, segmenter: Segmenter, models: Models, publish: Callable[[Change], None]
    ) -> None:
        self._models, self._publish = models, publish
        self._context = Context(first)
        self._repeats = Repeats()
        self._observer = Observer(self._context, segmenter)
        self._regrouping = Regrouping(first, self._revise)
        self._pending: deque[tuple[Step, Features | None]] = deque()
        self._opened, self._announced_span = first.onset, FIRST_SPAN

    def hear(
        self, step: Step, texture: Accompanied | None, threshold: float, certain: bool
    ) -> float:
        """Fill in the step's verdict, and return its strength. A `certain` step opens a phrase."""
        self._repeats.hear(step)
        features = self._observer.describe(step)
        chance = 1.0 if certain else self._models.live(step, features)
        self._context.believe(step, chance)
        strength, step.accompanied = step.chance, texture is not None
        if texture and not certain:
            strength = logistic(texture.begins(step, log_odds(chance), step.onset - self._opened))
        step.opens = strength >= threshold
        if step.opens:
            self._announced_span += (step.onset - self._opened - self._announced_span) / 3
            self._opened = step.onset
        self._pending.append((step, features if WORTH_A_SECOND_LOOK <= chance < 1 else None))
        if len(self._pending) > HINDSIGHT:
            self._look_back(threshold)
        return strength

    def is_over(self, awaited: Step, texture: Accompanied | None, threshold: float) -> bool:
        """Whether the phrase has ended, given the step to a note that would come now."""
        odds = log_odds(self._models.ending(awaited, self._observer.describe_wait(awaited)))
        odds -= CAUTION_IN_A_REST if is_in_a_rest(awaited) else CAUTION
        if texture:
            odds = texture.has_ended(awaited, odds, awaited.onset - self._opened)
        return odds >= log_odds(threshold)

    def settle(self, threshold: float) -> None:
        """The melody has stopped: judge the notes that still wait for hindsight."""
        while self._pending:
            self._look_back(threshold)
        self._regrouping.settle(threshold)

    def progress(self, t: float) -> float:
        """The time since the last phrase was announced, as a share of the usual span."""
        context = self._context
        span = self._announced_span if context.back(0).accompanied else context.usual_span
        return min((t - self._opened) / (span or FIRST_SPAN), 1.0)

    def _look_back(self, threshold: float) -> None:
        step, features = self._pending.popleft()
        if features:
            chance = self._models.hindsight(step, with_hindsight(self._context, step, features))
            self._context.believe(step, chance)
        if step.accompanied:
            return
        if features:
            margin = RELUCTANCE * min(threshold, 1 - threshold)
            if step.opens and step.chance < threshold - margin:
                self._revise(Change([], [step], "hindsight"))
            elif not step.opens and step.chance > threshold + margin:
                self._revise(Change([step], [], "hindsight"))
        self._regrouping.hear(step, threshold)

    def _revise(self, change: Change) -> None:
        for step in change.added:
            step.opens = True
        for step in change.removed:
            step.opens = False
        self._publish(change)
