"""Where pictures and marked files go. Only one that Motivic itself wrote is ever replaced."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from motivic_stream.config import typed_path
from motivic_stream.errors import MotivicError

SIGNATURE = b"Marked by Motivic"
"""Stands within the first HEAD_BYTES of each file that is written."""
HEAD_BYTES = 256
EXTENSION = re.compile(r"\.[A-Za-z]\w*")
"""Which "Op. 10" and "No.3" have not."""


def destinations(
    typed: str | None, inputs: Sequence[Path], suffix: str, also_read: Sequence[Path] = ()
) -> dict[Path, Path]:
    """Each input's output: `typed` is the file or, if it is one or must hold several, a folder."""
    if typed is None:
        return {}
    target = typed_path(typed)
    try:
        is_file = not target.is_dir() if target.exists() else EXTENSION.fullmatch(target.suffix)
        is_folder = not is_file or typed.endswith(("/", os.sep)) or len(inputs) > 1
        if is_folder and target.exists() and not target.is_dir():
            need = "several files need a folder" if len(inputs) > 1 else "a folder was asked for"
            raise MotivicError(f"{target}: {need}, and this is a file")
        sources: dict[Path, Path] = {}
        identities = {_identity(path) for path in (*inputs, *also_read) if os.access(path, os.F_OK)}
        for path in inputs:
            output = target / (path.stem + suffix) if is_folder else target
            if (other := sources.setdefault(output, path)) != path:
                raise MotivicError(f"{other} and {path} would both be saved as {output}")
            if output.exists():
                _check_replaceable(output, identities)
    except OSError as error:
        raise MotivicError(f"{target}: {error.strerror}") from None
    return {path: output for output, path in sources.items()}


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino


def _check_replaceable(output: Path, inputs: set[tuple[int, int]]) -> None:
    if _identity(output) in inputs:
        raise MotivicError(
            f"{output} is one of the files to analyse or follow, so it will not be replaced"
        )
    if output.is_file():
        with output.open("rb") as file:
            head = file.read(HEAD_BYTES)
        if head and SIGNATURE not in head:
            raise MotivicError(f"{output} was not written by Motivic, so it will not be replaced")


def save(path: Path, data: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    except OSError as error:
        raise MotivicError(f"cannot write {path}: {error.strerror}") from None
