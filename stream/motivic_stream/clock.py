"""A source's clock between its messages."""

import math
from time import perf_counter


class StreamClock:
    """Runs on from the latest message, so it follows any sender's time and never the date."""

    def __init__(self, speed: float = 1.0, patience: float = 0.0) -> None:
        self.speed = speed
        self._patience = patience
        """How long a timer waits for a message that a network may have delayed."""
        self._t, self._when = 0.0, perf_counter()
        self.horizon = math.inf
        """The next message's time, if that is known. The clock never passes it."""

    def set(self, t: float) -> None:
        self._t, self._when = t, perf_counter()

    def now(self) -> float:
        passed = perf_counter() - self._when - self._patience
        return max(self._t, min(self.horizon, self._t + max(0.0, passed) * self.speed))

    def seconds_until(self, t: float) -> float:
        return self._when + self._patience + (t - self._t) / self.speed - perf_counter()

    def has_reached(self, t: float) -> bool:
        return t <= self.horizon and self.seconds_until(t) <= 0
