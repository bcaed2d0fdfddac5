"""Runs the event loop, and the tasks in it, so that they always stop when asked."""

import asyncio
import os
import signal
import sys
from collections.abc import Coroutine, Iterable
from contextlib import suppress
from typing import Any

from motivic_stream.outputs.log import LogWriter

SWITCH_SECONDS = 0.0005
"""How long a MIDI driver's thread may wait for the interpreter; Python's own default is 5 ms."""


def run_until_stopped(work: Coroutine[Any, Any, None]) -> None:
    """Ctrl-C or SIGTERM cancels the work, which flushes as it unwinds. A second one ends it."""
    sys.setswitchinterval(SWITCH_SECONDS)
    # aiomqtt needs the selector loop, which is not the default on Windows.
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        loop = runner.get_loop()
        task = loop.create_task(_logged_aside(work))
        asked: list[float] = []

        def stop(number: int, _: object) -> None:
            asked.append(loop.time())
            if len(asked) == 1:
                loop.call_soon_threadsafe(task.cancel)
            elif asked[-1] - asked[0] > 0.25:  # a wrapper may pass one key press on twice
                os._exit(128 + number)

        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, stop)
        with suppress(asyncio.CancelledError):
            loop.run_until_complete(task)


async def _logged_aside(work: Coroutine[Any, Any, None]) -> None:
    async with LogWriter():
        await work


async def together(work: Iterable[Coroutine[Any, Any, None]]) -> None:
    """Run these side by side until one ends, and raise what it raised.

    A TaskGroup would wrap the error and, before Python 3.13, lose a cancellation that came with it.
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
