"""The base of outputs whose work may block: on a disk, a terminal or another process."""

import asyncio
import contextlib
import threading
import time
from collections import deque
from collections.abc import Sequence
from typing import Self

from motivic import Event
from motivic_stream.outputs import Output

POLL = 0.01


class Worker[Job](Output):
    """Runs `_work` in a thread of its own, behind a queue that drops its oldest jobs when full.

    A thread that has not ended `grace` seconds after closing is abandoned.
    """

    OVERFLOW = "overflow"
    """The cause under which dropped jobs are counted."""

    def __init__(self, label: str, *, limit: int, grace: float) -> None:
        super().__init__()
        self._label, self._grace = label, grace
        self._jobs: deque[Job] = deque(maxlen=limit)
        self._waiting, self._closing = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._work, name=label, daemon=True)

    async def __aenter__(self) -> Self:
        self._loop = asyncio.get_running_loop()
        self._thread.start()
        return self

    async def __aexit__(self, *error: object) -> None:
        self._closing.set()
        self._waiting.set()
        deadline = time.perf_counter() + self._grace
        while self._thread.is_alive() and time.perf_counter() < deadline:
            await asyncio.sleep(POLL)

    def send(self, events: Sequence[Event]) -> None:
        pass

    def _put(self, job: Job) -> None:
        if len(self._jobs) == self._jobs.maxlen:
            self.dropped[f"{self._label}_{self.OVERFLOW}"] += 1
        self._jobs.append(job)
        if not self._waiting.is_set():
            self._waiting.set()

    @property
    def _finished(self) -> bool:
        return self._closing.is_set() and not self._jobs

    def _take(self, timeout: float | None = None) -> list[Job]:
        """All the jobs that wait; none after `timeout` seconds, or on closing."""
        if not self._closing.is_set():
            self._waiting.wait(timeout)
        self._waiting.clear()
        return [self._jobs.popleft() for _ in range(len(self._jobs))]

    def _count(self, cause: str, count: int = 1) -> None:
        """Add to `dropped` from the thread. The loop does it, since it also reads the counts."""
        if count:
            counts = {f"{self._label}_{cause}": count}
            with contextlib.suppress(RuntimeError):  # an abandoned thread outlives the loop
                self._loop.call_soon_threadsafe(self.dropped.update, counts)

    def _work(self) -> None:
        raise NotImplementedError
