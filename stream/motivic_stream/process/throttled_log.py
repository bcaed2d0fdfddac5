"""Warnings about a fault that may go on for weeks, without flooding the log."""

import logging
import time

FIRST_PAUSE = 10.0
LONGEST_PAUSE = 3600.0


class ThrottledLog:
    """Logs a fault at once, and its repeats at ever longer pauses, with their number."""

    def __init__(self, log: logging.Logger) -> None:
        self._log = log
        self._quiet_until, self._pause, self._suppressed = 0.0, FIRST_PAUSE, 0

    def warn(self, message: str, *, traceback: bool = False) -> None:
        now = time.perf_counter()
        if now < self._quiet_until:
            self._suppressed += 1
            return
        if now > self._quiet_until + LONGEST_PAUSE:
            self._pause = FIRST_PAUSE
        more = f" (and {self._suppressed} more)" if self._suppressed else ""
        self._log.warning("%s%s", message, more, exc_info=traceback)
        self._quiet_until, self._suppressed = now + self._pause, 0
        self._pause = min(2 * self._pause, LONGEST_PAUSE)
