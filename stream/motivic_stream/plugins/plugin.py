"""A plugin: a user's function that takes events.

It runs in a process of its own. A thread would share the interpreter's lock with the analysis,
could not be stopped when it hangs, and would take the show with it when it crashes.
"""

import asyncio
import logging
import multiprocessing
import os
import sys
import threading
import time
from collections.abc import Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from importlib.machinery import ModuleSpec
from multiprocessing.process import BaseProcess
from typing import Any, Self

import msgspec
from msgspec.structs import replace

from motivic import Event
from motivic.catalog import Catalog
from motivic_stream.errors import MotivicError
from motivic_stream.outputs.worker import POLL, Worker
from motivic_stream.plugins.actions import Actions
from motivic_stream.plugins.calls import Call
from motivic_stream.plugins.child import Handled, Job, Loaded, serve
from motivic_stream.plugins.host import FOR_CONTEXTS, End, News, Update
from motivic_stream.plugins.loading import EVENT_TYPES, name_of
from motivic_stream.process.throttled_log import ThrottledLog
from motivic_stream.state import Now, State, as_published

log = logging.getLogger(__name__)

QUEUE_LIMIT = 50_000
SLOW = 1.0
"""Seconds without an answer after which a plugin is reported."""
HUNG = 30.0
"""Seconds without an answer after which it is started afresh."""
LOADING_WAIT = 10.0
"""How long the show waits for a plugin to load."""
GRACE = 3.0
"""How long a plugin may take over its last events."""
FIRST_RESTART, SLOWEST_RESTART = 0.5, 30.0


class Plugin(Worker[Job]):
    """Runs `FILE.py`, `FILE.py:FUNCTION` or a `motivic.plugins` entry point, and keeps it alive."""

    def __init__(self, spec: str, actions: Actions) -> None:
        super().__init__("plugin", limit=QUEUE_LIMIT, grace=GRACE)
        self._spec, self._actions = spec, actions
        self._loaded: Loaded | None = None
        self._wanted: tuple[type[News], ...] = EVENT_TYPES + FOR_CONTEXTS
        self._states: dict[str, Update] = {}
        """Each source's whole state, for a process that starts afresh."""
        self._process: BaseProcess | None = None
        self._given_up = False
        # A spawned process first runs its parent's script, unless that is a module of this name.
        main = sys.modules["__main__"]
        main.__spec__ = main.__spec__ or ModuleSpec("__main__", None)
        self._errors, self._delays, self._deaths = (ThrottledLog(log) for _ in range(3))

    async def __aenter__(self) -> Self:
        await super().__aenter__()
        deadline = time.perf_counter() + LOADING_WAIT
        try:
            while self._loaded is None and time.perf_counter() < deadline:
                await asyncio.sleep(POLL)
            if self._loaded is None:
                log.warning("plugin %s is still loading; going on without it for now", self._spec)
            elif self._loaded.hopeless:
                raise MotivicError(f"cannot load the plugin {self._spec}: {self._loaded.error}")
        except BaseException:
            self._give_up()
            raise
        return self

    async def __aexit__(self, *error: object) -> None:
        try:
            await super().__aexit__(*error)
            if self._thread.is_alive():
                log.warning("plugin %s did not finish within %g s", self._spec, GRACE)
        finally:
            self._give_up()

    async def finish(self) -> None:
        """Let a plugin that acts do its last, while there is still a broker to publish to."""
        self._actions.end()  # at once, since a second Ctrl-C would leave notes on
        if End in self._wanted:
            await self.__aexit__()

    def send(self, events: Sequence[Event]) -> None:
        for event in events:
            self._offer(event)

    def retain(self, source: str, state: State) -> None:
        if Update not in self._wanted:
            return
        if isinstance(state, Catalog):
            self._update(source, catalog=as_published(state))
        elif isinstance(state, Now):
            self._update(source, now=state)

    async def remove_source(self, source: str) -> None:
        self._states.pop(source, None)
        self._offer(End(source))

    def _update(self, source: str, **changed: Any) -> None:
        self._states[source] = replace(self._states.get(source, Update(source)), **changed)
        self._offer(Update(source, **changed))

    def _offer(self, news: News) -> None:
        if type(news) in self._wanted:
            self._put((time.perf_counter(), news))

    def _work(self) -> None:
        pause = FIRST_RESTART
        while True:
            started = time.perf_counter()
            try:
                fault = self._run()
            except TimeoutError:
                fault = f"gave no answer for {HUNG:g} s"
            except EOFError, OSError:
                fault = "exited"
            self._kill()
            self._stop_playing()  # its own children may keep the pipe of its calls open
            if fault is None or self._given_up:
                return None
            self._loaded = self._loaded or Loaded(error=fault)
            if self._closing.is_set():
                return self._deaths.warn(f"plugin {self._spec} {fault}")
            self._count("restarts")
            self._deaths.warn(f"plugin {self._spec} {fault}; starting it again")
            if time.perf_counter() - started > 2 * HUNG:
                pause = FIRST_RESTART
            if self._closing.wait(pause):
                return None
            pause = min(2 * pause, SLOWEST_RESTART)

    def _run(self) -> str | None:
        """One life of the plugin's process. Returns what went wrong, if it is worth another."""
        context = multiprocessing.get_context("spawn")
        (child, theirs), (calls, their_calls) = context.Pipe(), context.Pipe()
        threading.Thread(target=self._answer_calls, args=[calls], daemon=True).start()
        with child:
            with theirs, their_calls:
                arguments = self._spec, theirs, their_calls, os.getpid()
                process = context.Process(target=serve, args=arguments)
                process.start()
                self._process = process
            if self._finished:
                return None
            loaded: Loaded = self._answer(child)
            first, self._loaded = self._loaded is None, loaded
            if loaded.error:
                return None if loaded.hopeless and first else f"did not load: {loaded.error}"
            self._wanted = loaded.wanted
            if not first and Update in self._wanted and (states := list(self._states.values())):
                self._deliver(child, [(0.0, state) for state in states])
            while not self._finished:
                if batch := [job for job in self._take() if type(job[1]) in self._wanted]:
                    self._deliver(child, batch)
            self._deliver(child, [])
            process.join(GRACE)
        return None

    def _deliver(self, child: Any, batch: list[Job]) -> None:
        try:
            child.send_bytes(msgspec.msgpack.encode(batch))
            if not child.poll(SLOW):
                self._delays.warn(f"plugin {self._spec} is slow or blocked, and may miss events")
            handled: Handled = self._answer(child)
        except EOFError, OSError:
            self._count("lost", len(batch))
            raise
        self._count("stale", handled.stale)
        self._count("errors", handled.failed)
        if handled.failed:
            self._errors.warn(f"plugin {self._spec} raised {handled.error}")

    def _answer(self, child: Any) -> Any:
        if not child.poll(HUNG):
            raise TimeoutError
        return child.recv()

    def _answer_calls(self, calls: Any) -> None:
        """For one life of the process. Its notes end with it, even between two events."""
        decoder, name = msgspec.msgpack.Decoder(Call), name_of(self._spec)
        with calls, suppress(EOFError, OSError, RuntimeError, CancelledError):  # or the loop's end
            while True:
                call = decoder.decode(calls.recv_bytes())
                work = self._actions.carry_out(call, self, name)
                done = asyncio.run_coroutine_threadsafe(work, self._loop)
                calls.send(ValueError(str(error)) if (error := done.exception()) else done.result())
        self._stop_playing()

    def _stop_playing(self) -> None:
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(self._actions.stop_playing, self)

    def _give_up(self) -> None:
        self._given_up = True
        self._closing.set()
        self._kill()

    def _kill(self) -> None:
        if self._process:
            self._process.kill()
