"""The event loop, and how tasks share it."""

import asyncio
import sys
import time
from collections.abc import Coroutine, Iterable
from typing import Any

lazy from motivic_stream.process import windows

TURN_SECONDS = 0.005
"""How long a task that is behind may keep the loop to itself."""


class Loop(asyncio.SelectorEventLoop):
    """On Windows, aiomqtt cannot use the default loop, and asyncio's clock ticks each 15.6 ms."""

    def __init__(self) -> None:
        super().__init__()
        self._clock_resolution = time.get_clock_info("perf_counter").resolution
        if sys.platform == "win32":
            windows.sharpen_timers()

    def time(self) -> float:
        return time.perf_counter()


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
