"""Runs the event loop, and the tasks in it, so that they always stop when asked."""

import asyncio
import sys
import time
from collections.abc import Coroutine, Iterable
from contextlib import suppress
from typing import Any

from motivic_stream.outputs.log import LogWriter
from motivic_stream.signals import on_stop
lazy from motivic_stream import windows

SWITCH_SECONDS = 0.0005
"""How long a MIDI driver's thread may wait for the interpreter; Python's own default is 5 ms."""


class Loop(asyncio.SelectorEventLoop):
    """On Windows, aiomqtt cannot use the default loop, and asyncio's clock ticks each 15.6 ms."""

    def __init__(self) -> None:
        super().__init__()
        self._clock_resolution = time.get_clock_info("perf_counter").resolution
        if sys.platform == "win32":
            windows.sharpen_timers()

    def time(self) -> float:
        return time.perf_counter()


def run_until_stopped(work: Coroutine[Any, Any, None]) -> None:
    """Ctrl-C, SIGTERM or a closed terminal cancels the work, which flushes as it unwinds."""
    sys.setswitchinterval(SWITCH_SECONDS)
    with asyncio.Runner(loop_factory=Loop) as runner:
        loop = runner.get_loop()
        task = loop.create_task(_logged_aside(work))
        stopping = False

        def stop() -> None:
            nonlocal stopping
            if not (stopping or task.done()):  # to cancel again would cut the flushing short
                stopping = True
                loop.call_soon_threadsafe(task.cancel)

        on_stop(stop)
        with suppress(asyncio.CancelledError):
            loop.run_until_complete(task)


async def _logged_aside(work: Coroutine[Any, Any, None]) -> None:
    async with LogWriter():
        await work


async def together(work: Iterable[Coroutine[Any, Any, None]]) -> None:
    """Run these side by side until one ends, and raise what it raised.

    A TaskGroup would wrap the error, and go on after a task that ended without one.
    """
    tasks = [asyncio.create_task(each) for each in work]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    for task in done:
        task.result()
