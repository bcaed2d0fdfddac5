"""The phrase level of one melody: a verdict on each onset, and a second one a few notes later."""

from collections import deque

from motivic.phrases.accompanied import TextureJudge, with_melody
from motivic.phrases.arrival import Arrival
from motivic.phrases.context import Context
from motivic.phrases.ending import is_in_a_rest
from motivic.phrases.features import HINDSIGHT_NOTES, Describer, Features, with_hindsight
from motivic.phrases.groups import Change
from motivic.phrases.models import Models
from motivic.phrases.regrouping import Regrouping
from motivic.phrases.repeats import Repeats
from motivic.phrases.segmenter import Segmenter
from motivic.trees import log_odds, logistic

MIN_HINDSIGHT_CHANCE = 0.06
"""Notes with a lower chance are not judged again."""
REVISION_MARGIN = 0.1
"""How far past the threshold hindsight must be to overturn what listeners were told, as a share of
the threshold's distance from certainty."""
ENDING_MARGIN_LOG_ODDS = 1.0
ENDING_MARGIN_IN_A_REST_LOG_ODDS = 1.9
"""An ending needs this much more than a boundary, since waiting would tell more."""
MAX_LOG_ODDS = log_odds(1.0)
FIRST_PHRASE_SECONDS = 4.0
"""How long a phrase is expected to last until one has been heard."""


class Phraser:
    def __init__(self, first: Arrival, segmenter: Segmenter, models: Models) -> None:
        self.revisions: list[Change] = []
        """For the caller to publish and clear."""
        self._models = models
        self._context = Context(first)
        self._repeats = Repeats()
        self._describer = Describer(self._context, segmenter)
        self._regrouping = Regrouping(first, self._revise)
        self._pending: deque[tuple[Arrival, Features | None]] = deque()
        self._opened, self._announced_span = first.onset, FIRST_PHRASE_SECONDS

    def hear(
        self, arrival: Arrival, texture: TextureJudge | None, threshold: float, certain: bool
    ) -> float:
        """Fill in the verdict, and return its strength. If `certain`, the note opens a phrase."""
        self._repeats.hear(arrival)
        features = self._describer.describe(arrival)
        chance = 1.0 if certain else self._models.live(arrival, features)
        self._context.set_chance(arrival, chance)
        strength, arrival.accompanied = arrival.chance, texture is not None
        if texture and not certain:
            odds = texture.begins(arrival.onset - self._opened)
            strength = logistic(with_melody(odds, log_odds(chance), arrival.pulse))
        arrival.opens = strength >= threshold
        if arrival.opens:
            self._announced_span += (arrival.onset - self._opened - self._announced_span) / 3
            self._opened = arrival.onset
        self._pending.append((arrival, features if MIN_HINDSIGHT_CHANCE <= chance < 1 else None))
        if len(self._pending) > HINDSIGHT_NOTES:
            self._look_back(threshold)
        return strength

    def is_over(self, awaited: Arrival, texture: TextureJudge | None, threshold: float) -> bool:
        """Whether the phrase has ended, given the arrival of a note that would come now."""
        needed = log_odds(threshold)
        in_a_rest = is_in_a_rest(awaited)
        margin = ENDING_MARGIN_IN_A_REST_LOG_ODDS if in_a_rest else ENDING_MARGIN_LOG_ODDS
        if not texture:
            return self._ending_log_odds(awaited) - margin >= needed
        odds = texture.has_ended(awaited.onset, awaited.onset - self._opened)
        if with_melody(odds, MAX_LOG_ODDS - margin, awaited.pulse) < needed:
            return False  # Whatever the model might say.
        return with_melody(odds, self._ending_log_odds(awaited) - margin, awaited.pulse) >= needed

    def settle(self, threshold: float) -> None:
        """The melody has stopped: judge the notes that still wait for hindsight."""
        while self._pending:
            self._look_back(threshold)
        self._regrouping.settle(threshold)

    def progress(self, t: float) -> float:
        """The time since the last phrase was announced, as a share of the usual span."""
        context = self._context
        span = self._announced_span if context.back(0).accompanied else context.usual_span
        return min((t - self._opened) / (span or FIRST_PHRASE_SECONDS), 1.0)

    def _ending_log_odds(self, awaited: Arrival) -> float:
        return log_odds(self._models.ending(awaited, self._describer.describe_wait(awaited)))

    def _look_back(self, threshold: float) -> None:
        arrival, features = self._pending.popleft()
        if features:
            chance = self._models.hindsight(
                arrival, with_hindsight(self._context, arrival, features)
            )
            self._context.set_chance(arrival, chance)
        if arrival.accompanied:
            return
        if features:
            margin = REVISION_MARGIN * min(threshold, 1 - threshold)
            if arrival.opens and arrival.chance < threshold - margin:
                self._revise(Change([], [arrival], "hindsight"))
            elif not arrival.opens and arrival.chance > threshold + margin:
                self._revise(Change([arrival], [], "hindsight"))
        self._regrouping.hear(arrival, threshold)

    def _revise(self, change: Change) -> None:
        for arrival in change.added:
            arrival.opens = True
        for arrival in change.removed:
            arrival.opens = False
        self.revisions.append(change)
