"""The stage that notices that no one has played for a while."""

import math
from collections.abc import Callable

from motivic.moment import Moment
from motivic.stage import AbsenceStage


class Idle(AbsenceStage):
    def __init__(self, seconds: float, ring: Callable[[], None]) -> None:
        """With 0 `seconds`, it never rings."""
        self._seconds, self._ring = seconds or math.inf, ring

    def hear(self, moment: Moment) -> None:
        self.deadline = moment.t + self._seconds

    def fire(self, t: float) -> None:
        self.deadline = math.inf
        self._ring()
