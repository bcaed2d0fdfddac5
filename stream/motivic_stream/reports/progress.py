"""Shows how far a long job has come, on standard error. A short one shows nothing."""

import shutil
import sys
import time

from motivic_stream.process.console import can_redraw
from motivic_stream.text import printable

QUIET_SECONDS = 1.0
REDRAW_SECONDS, LOG_SECONDS = 0.2, 10.0
BAR_COLUMNS = 20
STDERR = 2


class Progress:
    """A bar on a terminal; elsewhere, a line now and then."""

    def __init__(self, files: int) -> None:
        self._files = files
        self._redraws = can_redraw(STDERR)
        self._due = time.perf_counter() + (QUIET_SECONDS if self._redraws else LOG_SECONDS)
        self._drawn = 0

    def show(self, index: int, name: str, share: float) -> None:
        """File number `index`, counted from 0, is done as far as `share`."""
        if (now := time.perf_counter()) < self._due:
            return
        self._due = now + (REDRAW_SECONDS if self._redraws else LOG_SECONDS)
        done = (index + share) / self._files
        text = f"{done:.0%}, file {index + 1} of {self._files}: {printable(name)}"
        if self._redraws:
            text = f"[{'#' * round(done * BAR_COLUMNS):.<{BAR_COLUMNS}}] {text}"
            text = text[: shutil.get_terminal_size().columns - 1].ljust(self._drawn)
            self._drawn = len(text)
        print(text, end="\r" if self._redraws else "\n", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._drawn:
            print(" " * self._drawn, end="\r", file=sys.stderr, flush=True)
            self._drawn = 0
