"""The process in which one plugin runs. It takes batches of events, and answers each."""

import asyncio
import contextlib
import inspect
import io
import multiprocessing
import os
import sys
import threading
import time
import traceback
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from importlib import metadata, util
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TextIO, cast, get_args, get_type_hints

import msgspec

from motivic import Event
from motivic_stream.console import can_redraw, prepare_streams
from motivic_stream.errors import MotivicError
from motivic_stream.signals import leave_stopping_to

ENTRY_POINTS = "motivic.plugins"
DEFAULT_FUNCTION = "on_event"
STALE = 5.0
"""Seconds after which an event is no longer worth giving to a plugin that has fallen behind."""
EVENT_TYPES: tuple[type[Event], ...] = get_args(Event)
Handler = Callable[[Event], object]


@dataclass
class Loaded:
    """The first answer: the types that the plugin takes, or why it did not load."""

    wanted: tuple[type[Event], ...] = ()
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


def serve(spec: str, parent: Connection, parent_pid: int) -> None:
    leave_stopping_to(parent_pid)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    prepare_streams()
    sys.stdout, sys.stderr = Terminal(sys.stdout), Terminal(sys.stderr)
    try:
        handler = load(spec)
    except (MotivicError, SyntaxError) as error:
        return parent.send(Loaded(error=str(error), hopeless=True))
    except BaseException as error:
        return parent.send(Loaded(error=describe(error)))
    parent.send(Loaded(wanted=wanted_by(handler)))
    decoder = msgspec.msgpack.Decoder(list[tuple[float, Event]])
    with asyncio.Runner() as runner:
        try:
            # Tasks that an async plugin has started run on while this waits for events.
            while batch := decoder.decode(runner.run(asyncio.to_thread(parent.recv_bytes))):
                parent.send(_handle(batch, handler, runner))
        except EOFError, OSError:
            return None


def load(spec: str) -> Handler:
    """The function named by `FILE.py`, `FILE.py:FUNCTION` or an entry point's name."""
    file, _, name = spec.rpartition(":") if ".py:" in spec else (spec, "", DEFAULT_FUNCTION)
    if file.endswith(".py"):
        found = _import_file(Path(file).expanduser())
    else:
        installed = metadata.entry_points(group=ENTRY_POINTS)
        if spec not in installed.names:
            names = ", ".join(sorted(installed.names)) or "none"
            raise MotivicError(f"it is neither a .py file nor an installed plugin ({names})")
        found = installed[spec].load()
    handler = getattr(found, name, None) if inspect.ismodule(found) else found
    if not callable(handler):
        raise MotivicError(f"it has no function {name}(event)")
    return cast(Handler, handler)


def wanted_by(handler: Handler) -> tuple[type[Event], ...]:
    """The event types that the function's parameter is annotated with, or else all."""
    try:
        hint = get_type_hints(handler)[next(iter(inspect.signature(handler).parameters))]
    except Exception:
        return EVENT_TYPES
    named = tuple(kind for kind in get_args(hint) or (hint,) if isinstance(kind, type))
    return tuple(kind for kind in EVENT_TYPES if set(named) & set(kind.__mro__)) or EVENT_TYPES


def describe(error: BaseException) -> str:
    """One line: the error, and the last place in the plugin's own file that it passed."""
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not frame.filename.startswith((__file__, "<", str(Path(asyncio.__file__).parent)))
    ]
    own = [frame for frame in frames if frame.filename == frames[0].filename]
    where = f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""
    return " ".join(traceback.format_exception_only(error)[0].split())[:300] + where


def _import_file(path: Path) -> object:
    module_spec = util.spec_from_file_location(f"motivic_plugin_{path.stem}", path)
    if not path.is_file() or not module_spec or not module_spec.loader:
        raise MotivicError("there is no such file")
    sys.path.append(str(path.resolve().parent))
    module = sys.modules[module_spec.name] = util.module_from_spec(module_spec)
    module_spec.loader.exec_module(module)
    return module


def _handle(batch: list[tuple[float, Event]], handler: Handler, runner: asyncio.Runner) -> Handled:
    answer = Handled()
    for queued, event in batch:
        if time.perf_counter() - queued > STALE:
            answer.stale += 1
            continue
        try:
            if inspect.isawaitable(result := handler(event)):
                runner.run(_wait(result))
        except BaseException as error:
            answer.failed += 1
            answer.error = describe(error)
    with contextlib.suppress(OSError, ValueError):
        sys.stdout.flush()
    return answer


async def _wait(result: Awaitable[object]) -> None:
    await result


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
