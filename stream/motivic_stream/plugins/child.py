"""The process in which one plugin runs. It takes batches of news, and answers each.

An empty batch is the last. Its calls go the other way, through a pipe of their own.
"""

import asyncio
import contextlib
import io
import multiprocessing
import os
import sys
import threading
import time
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import Connection
from typing import TextIO

import msgspec

from motivic_stream.errors import MotivicError
from motivic_stream.plugins.calls import Call
from motivic_stream.plugins.host import Host, News, describe
from motivic_stream.plugins.loading import load
from motivic_stream.process.console import can_redraw, prepare_streams
from motivic_stream.process.signals import leave_stopping_to

STALE = 5.0
"""Seconds after which an event is no longer worth giving to a plugin that has fallen behind."""

type Job = tuple[float, News]
"""With the time at which it was queued."""


@dataclass
class Loaded:
    """The first answer: the types that the plugin takes, or why it did not load."""

    wanted: tuple[type[News], ...] = ()
    error: str = ""
    hopeless: bool = False


@dataclass
class Handled:
    """The answer to a batch, with the last of its errors."""

    stale: int = 0
    failed: int = 0
    error: str = ""


class Terminal(io.TextIOWrapper):
    """A standard stream that raises nothing once it has gone: the last events are still to come."""

    def __init__(self, stream: TextIO) -> None:
        super().__init__(stream.buffer, stream.encoding, stream.errors)
        self.reconfigure(line_buffering=bool(stream.line_buffering))
        # The rest of each line is cleared, where the live view may have drawn the tune.
        self._line_end = "\x1b[K\n" if can_redraw(stream.fileno()) else "\n"

    def write(self, text: str) -> int:
        with contextlib.suppress(OSError):
            super().write(text.replace("\n", self._line_end))
        return len(text)

    def flush(self) -> None:
        with contextlib.suppress(OSError):
            super().flush()


def serve(spec: str, parent: Connection, calls: Connection, parent_pid: int) -> None:
    leave_stopping_to(parent_pid)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    prepare_streams()
    sys.stdout, sys.stderr = Terminal(sys.stdout), Terminal(sys.stderr)
    try:
        functions = load(spec)
    except (MotivicError, SyntaxError) as error:
        return parent.send(Loaded(error=str(error), hopeless=True))
    except BaseException as error:
        return parent.send(Loaded(error=describe(error)))
    decoder, link = msgspec.msgpack.Decoder(list[Job]), partial(_call, calls, threading.Lock())
    errors: list[str] = []
    with asyncio.Runner() as runner, contextlib.suppress(EOFError, OSError):
        host = Host(functions, link, runner, lambda error: errors.append(describe(error)))
        parent.send(Loaded(wanted=host.wanted))
        goes_on = True
        while goes_on:
            # Tasks that an async plugin has started run on while this waits for events.
            batch = decoder.decode(runner.run(asyncio.to_thread(parent.recv_bytes)))
            stale, goes_on = _handle(batch, host, functions.wanted), bool(batch)
            parent.send(Handled(stale, len(errors), "".join(errors[-1:])))
            errors.clear()
    return None


def _handle(batch: list[Job], host: Host, wanted: tuple[type[News], ...]) -> int:
    """Returns how many `wanted` events were stale."""
    stale = 0
    for queued, news in batch:
        is_stale = time.perf_counter() - queued > STALE
        stale += is_stale and type(news) in wanted
        host.take(news, stale=is_stale)
    if not batch:
        host.end()
    with contextlib.suppress(OSError, ValueError):
        sys.stdout.flush()
    return stale


def _call(calls: Connection, lock: threading.Lock, call: Call) -> float | None:
    with lock:
        calls.send_bytes(msgspec.msgpack.encode(call))
        answer: float | ValueError | None = calls.recv()
    if isinstance(answer, ValueError):
        raise answer
    return answer


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
