"""The memory file's format, and how it is read and replaced."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

import msgspec

from motivic.catalog import Catalog
from motivic_stream.errors import MotivicError

VERSION = 2
"""Version 1 had no `lengths`. Its motives are read as legato, and so lose nothing."""
SIZE_LIMIT = 256 * 2**20


class Header(msgspec.Struct, frozen=True):
    """What every version of the file has."""

    motivic_memory: int


class Contents(Header, frozen=True, forbid_unknown_fields=True):
    sources: dict[str, Catalog]


def read(path: Path) -> dict[str, Catalog]:
    if not path.is_file():
        raise MotivicError(f"the memory is kept in a file, and {path} is not one")
    if path.stat().st_size > SIZE_LIMIT:
        raise damaged(path, f"over {SIZE_LIMIT >> 20} MB")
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
        raise damaged(path, "not UTF-8 text") from None
    except (RecursionError, msgspec.DecodeError) as error:
        raise damaged(path, error) from None


def write(path: Path, catalogs: dict[str, Catalog], like: Path | None = None) -> None:
    """Replace the file in one step, so that a kill or a power cut leaves the old or the new.

    It keeps its permissions, or takes those of the file that it is `like`.
    """
    draft = path.with_name(f".{path.name}.draft")
    try:
        with draft.open("wb") as file:
            if (like := like or path).exists():
                shutil.copymode(like, draft)
            # A source at a time, since encoding holds the interpreter's lock.
            sources = {name: msgspec.Raw(msgspec.json.encode(c)) for name, c in catalogs.items()}
            file.write(msgspec.json.encode({"motivic_memory": VERSION, "sources": sources}) + b"\n")
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()
    if os.name == "posix":
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def damaged(path: Path, cause: object) -> MotivicError:
    return MotivicError(
        f"{path} is damaged, or is not a memory file ({cause}); it is left as it is:"
        " move it away to start afresh"
    )


def read_catalog(path: Path, source: str | None, likely: str) -> Catalog:
    """That of the `source`; with none, that of the `likely` one, or else the file's only one."""
    catalogs = read(path)
    if source is None:
        if not catalogs:
            return Catalog()
        source = next(iter(catalogs)) if len(catalogs) == 1 else likely
    if source not in catalogs:
        known = ", ".join(map(repr, sorted(catalogs))) or "none"
        raise MotivicError(f"{path} has no source {source!r}; give --name (it has {known})")
    return catalogs[source]
