"""The memory file: each source's catalog, kept across restarts."""

import contextlib
import logging
import os
import shutil
from pathlib import Path
from typing import Self

import filelock
import msgspec

from motivic import Analyzer
from motivic.catalog import Catalog
from motivic_stream.complaints import Complaints
from motivic_stream.errors import MotivicError
from motivic_stream.outputs.worker import Worker
from motivic_stream.state import State
from motivic_stream.wording import counted

log = logging.getLogger(__name__)

VERSION = 2
"""Version 1 had no `lengths`. Its motives are read as legato, and so lose nothing."""
SIZE_LIMIT = 256 * 2**20
SAVE_PAUSE = 2.0
"""Seconds between saves, to spare memory cards."""
GRACE = 10.0


class Header(msgspec.Struct, frozen=True):
    """What every version of the file has."""

    motivic_memory: int


class Contents(Header, frozen=True, forbid_unknown_fields=True):
    sources: dict[str, Catalog]


class Memory(Worker[None]):
    """Saves each catalog that it is given to retain. One process at a time may hold the file."""

    def __init__(self, path: str | Path) -> None:
        super().__init__("memory", limit=1, grace=GRACE)
        self._path = Path(os.path.realpath(path))
        self._lock = filelock.FileLock(f"{self._path}.lock", blocking=False, thread_local=False)
        self._catalogs: dict[str, Catalog] = {}
        self._complaints = Complaints(log)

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
            on_failure.pop_all()
        return await super().__aenter__()

    async def __aexit__(self, *error: object) -> None:
        await super().__aexit__(*error)
        if self._thread.is_alive():
            log.warning("the last save to %s did not finish", self._path)
        else:
            self._lock.release()

    def restore(self, analyzer: Analyzer) -> None:
        """Give a new analyzer what its source knew."""
        source = analyzer.source
        if catalog := self._catalogs.get(source):
            try:
                analyzer.restore(catalog)
            except ValueError as error:
                raise _damaged(self._path, error) from None
            log.info("remembered %s of %r", counted(len(catalog.motives), "motive"), source)
        elif self._catalogs:
            others = ", ".join(map(repr, self._catalogs))
            log.info("%s has no motives of %r yet, only of %s", self._path.name, source, others)

    def retain(self, source: str, state: State) -> None:
        if isinstance(state, Catalog) and state != self._catalogs.get(source):
            self._catalogs[source] = state
            if not self._jobs:
                self._put(None)

    def _work(self) -> None:
        unsaved = False
        while unsaved or not self._finished:
            last_try = self._closing.is_set()
            if self._take(0 if unsaved else None) or unsaved:
                unsaved = not self._save()
                if last_try:
                    return
                self._closing.wait(SAVE_PAUSE)

    def _save(self) -> bool:
        try:
            write(self._path, self._catalogs.copy())
        except OSError as error:
            self._count("failed_saves")
            self._complaints.warn(f"cannot save to {self._path}: {error.strerror}")
            return False
        return True


def read(path: Path) -> dict[str, Catalog]:
    if not path.is_file():
        raise MotivicError(f"the memory is kept in a file, and {path} is not one")
    if path.stat().st_size > SIZE_LIMIT:
        raise _damaged(path, f"over {SIZE_LIMIT >> 20} MB")
    try:
        text = path.read_text(encoding="utf-8-sig")
        version = msgspec.json.decode(text, type=Header).motivic_memory
        if version > VERSION:
            raise MotivicError(
                f"the memory file {path} is from a newer Motivic (format {version}, not {VERSION});"
                " it is left as it is"
            )
        return msgspec.json.decode(text, type=Contents).sources
    except UnicodeDecodeError:
        raise _damaged(path, "not UTF-8 text") from None
    except (RecursionError, msgspec.DecodeError) as error:
        raise _damaged(path, error) from None


def write(path: Path, catalogs: dict[str, Catalog]) -> None:
    """Replace the file in one step, so that a kill or a power cut leaves the old or the new."""
    draft = path.with_name(f".{path.name}.draft")
    try:
        with draft.open("wb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            # A source at a time, since encoding holds the interpreter's lock.
            sources = {name: msgspec.Raw(msgspec.json.encode(c)) for name, c in catalogs.items()}
            file.write(msgspec.json.encode({"motivic_memory": VERSION, "sources": sources}) + b"\n")
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    if os.name == "posix":
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _damaged(path: Path, cause: object) -> MotivicError:
    return MotivicError(
        f"{path} is damaged, or is not a memory file ({cause}); it is left as it is:"
        " move it away to start afresh"
    )
