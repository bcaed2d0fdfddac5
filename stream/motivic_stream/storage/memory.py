"""Keeps each source's catalog in the memory file, across restarts."""

import asyncio
import contextlib
import logging
import os
import threading
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Self

import filelock

from motivic.catalog import Catalog
from motivic_stream.errors import MotivicError
from motivic_stream.outputs.worker import POLL, Worker
from motivic_stream.process.throttled_log import ThrottledLog
from motivic_stream.state import State
from motivic_stream.storage.memory_copies import MOST_COPIES, Catalogs, Copies, reserving
from motivic_stream.storage.memory_file import damaged, read, write
from motivic_stream.wording import counted

log = logging.getLogger(__name__)

SAVE_PAUSE = 2.0
"""Seconds between saves that nobody waits for, to spare memory cards."""
GRACE = 10.0


class Memory(Worker[None]):
    """Saves each catalog that it is given to retain. One process at a time may hold the file."""

    def __init__(self, path: str | Path, check: Callable[[Catalog], None]) -> None:
        """`check` raises ValueError for a catalog that could not be used."""
        super().__init__("memory", limit=1, grace=GRACE)
        self._path, self._check = Path(os.path.realpath(path)), check
        self._lock = filelock.FileLock(f"{self._path}.lock", blocking=False, thread_local=False)
        self._catalogs: Catalogs = {}
        self._in_use: frozenset[str] = frozenset()
        self._copies = Copies(self._path)
        self._to_copy: deque[tuple[Path, Catalogs]] = deque()
        self._changes = self._tried = 0
        """How many there have been, and how many there were before the latest attempt to save."""
        self._failure: str | None = None
        self._hurry = threading.Event()
        self._warnings = ThrottledLog(log)

    async def __aenter__(self) -> Self:
        with contextlib.ExitStack() as on_failure:
            try:
                if self._path.exists():
                    read(self._path)  # so that no lock is left beside a file given by mistake
                on_failure.enter_context(self._lock)
                if self._path.exists():
                    self._catalogs = read(self._path)
                else:
                    write(self._path, {})
            except filelock.Timeout:
                raise MotivicError(
                    f"another Motivic is using the memory file {self._path}; give each its own"
                ) from None
            except OSError as error:
                raise MotivicError(
                    f"cannot use the memory file {self._path}: {error.strerror}"
                ) from None
            for source, catalog in self._catalogs.items():
                try:
                    self._check(catalog)
                except ValueError as error:
                    raise damaged(self._path, f"in {source!r}, {error}") from None
            on_failure.pop_all()
        return await super().__aenter__()

    async def __aexit__(self, *error: object) -> None:
        if self._in_use:
            self._in_use = frozenset()
            self._change()
        self._closing.set()
        self._hurry.set()
        await super().__aexit__(*error)
        if self._thread.is_alive():
            raise MotivicError(f"the last save to {self._path} did not finish")
        self._lock.release()
        if self._failure:
            raise MotivicError(f"the last save to {self._path} failed: {self._failure}")

    def recall(self, source: str) -> Catalog | None:
        """What a source knew."""
        if catalog := self._catalogs.get(source):
            log.info("remembered %s of %r", counted(len(catalog.motives), "motive"), source)
        elif others := ", ".join(map(repr, sorted(self._catalogs.keys() - self._in_use))):
            log.info("%s has no motives of %r yet, only of %s", self._path.name, source, others)
        return catalog

    def retain(self, source: str, state: State) -> None:
        if isinstance(state, Catalog):
            self._catalogs[source] = state
            if source not in self._in_use:
                self._in_use |= {source}
                self._hurry.set()  # to reserve its ids
            self._change()

    def keep_copy(self, source: str, before: Catalog) -> Path:
        """Have the file copied, as it was before a source's reset. Returns where to."""
        path = self._copies.new_path()
        if len(self._to_copy) < MOST_COPIES:  # Only a failing disk lets so many wait.
            self._to_copy.append((path, self._catalogs | {source: before}))
            self._change()
        return path

    async def save(self) -> None:
        """Wait until all that was retained is on the disk. Raises ValueError if it is not."""
        changes, deadline = self._changes, self._loop.time() + GRACE
        while self._tried < changes:
            if self._loop.time() > deadline:
                raise ValueError("done, but the memory file is still being saved")
            self._hurry.set()
            await asyncio.sleep(POLL)
        if self._failure:
            raise ValueError(f"done, but the memory file cannot be saved yet: {self._failure}")

    def _change(self) -> None:
        self._changes += 1
        if not self._jobs:
            self._put(None)

    def _work(self) -> None:
        while self._failure or not self._finished:
            last_try = self._closing.is_set()
            if self._take(0 if self._failure else None) or self._failure:
                self._hurry.clear()
                self._save()
                if last_try:
                    return
                if not self._closing.is_set():
                    self._hurry.wait(SAVE_PAUSE)

    def _save(self) -> None:
        changes, in_use, catalogs = self._changes, self._in_use, self._catalogs.copy()
        try:
            while self._to_copy:  # first, so that what a reset forgot is always in some file
                self._copies.add(*self._to_copy[0], catalogs)
                self._to_copy.popleft()
            # Until the last save, a kill may come after a cue and before its save.
            reserved = {name: reserving(catalogs[name], catalogs[name]) for name in in_use}
            write(self._path, catalogs | reserved)
            self._copies.keep_ahead_of(catalogs)
            self._failure = None
        except OSError as error:
            self._failure = error.strerror or str(error)
            self._count("failed_saves")
            self._warnings.warn(f"cannot save to {self._path}: {self._failure}")
        self._tried = changes
