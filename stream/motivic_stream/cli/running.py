"""Runs a live command in the event loop, so that it always stops when asked."""

import asyncio
import sys
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from motivic_stream.outputs.log import LogWriter
from motivic_stream.process.signals import on_stop
from motivic_stream.process.tasks import Loop

SWITCH_SECONDS = 0.0005
"""How long a MIDI driver's thread may wait for the interpreter; Python's own default is 5 ms."""


def run_until_stopped(work: Coroutine[Any, Any, None]) -> None:
    """Ctrl-C, SIGTERM or a closed terminal cancels the work, which flushes as it unwinds."""
    sys.setswitchinterval(SWITCH_SECONDS)
    with asyncio.Runner(loop_factory=Loop) as runner:
        loop = runner.get_loop()
        task = loop.create_task(_with_log_thread(work))
        stopping = False

        def stop() -> None:
            nonlocal stopping
            if not (stopping or task.done()):  # to cancel again would cut the flushing short
                stopping = True
                loop.call_soon_threadsafe(task.cancel)

        on_stop(stop)
        with suppress(asyncio.CancelledError):
            loop.run_until_complete(task)


async def _with_log_thread(work: Coroutine[Any, Any, None]) -> None:
    async with LogWriter():
        await work
