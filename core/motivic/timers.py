"""The stages' timers, on a clock that is passed in and never runs backwards."""

import math
from collections.abc import Callable
from typing import Protocol


class Timed(Protocol):
    deadline: float
    """When `fire` is due; infinity while nothing is."""

    def fire(self, t: float) -> None: ...


class Alarm:
    """A timer that is no stage's own."""

    def __init__(self, ring: Callable[[float], None]) -> None:
        self.deadline = math.inf
        self._ring = ring

    def fire(self, t: float) -> None:
        self.deadline = math.inf
        self._ring(t)


class Timers:
    """Of two timers that are due at once, that of the earlier stage fires first."""

    def __init__(self, *stages: Timed) -> None:
        self.stages = stages
        self.now = 0.0

    def next_deadline(self) -> float:
        return min([stage.deadline for stage in self.stages])

    def run(self, t: float) -> float:
        """Fire those that are due by `t`, each at its own time, and return the time now."""
        while True:
            due, deadline = None, math.inf
            for stage in self.stages:
                if stage.deadline < deadline:
                    due, deadline = stage, stage.deadline
            if due is None or deadline > t:
                break
            if deadline > self.now:
                self.now = deadline
            due.fire(self.now)
        if t > self.now:
            self.now = t
        return self.now

    def run_all(self) -> None:
        while (deadline := self.next_deadline()) < math.inf:
            self.run(deadline)
