"""One source's recording: where each of its files begins and ends."""

import contextlib
import errno
import itertools
import logging
import re
import shutil
import time
from pathlib import Path

from motivic_stream.midi.panel import Panel
from motivic_stream.storage.growing_midi import GrowingMidi

log = logging.getLogger(__name__)

FULL_LENGTH, BREATH = 3600.0, 2.0
"""A file of this many seconds ends at the next pause of this many."""
LONG_PAUSE = 600.0
"""A pause that ends any file."""
FULL_SIZE = 2**20
"""A file of this many bytes ends when no key is down."""
LONGEST_WAIT, LARGEST = 6 * 3600.0, 4 * FULL_SIZE
"""These end a file even while keys are down. The format cannot tell of a wait of 7.5 hours."""
FREE_SPACE = 100 * 2**20
"""Bytes that are left on the disk for the memory file and the system."""


class Tape:
    """Each file opens with the settings, controllers and held keys that are then in force."""

    def __init__(self, folder: Path, source: str) -> None:
        self._folder = folder
        self._stem = re.sub(r"\W+", "-", source).strip("-")[:48] or "motivic"
        self._file: GrowingMidi | None = None
        self._unwritten: list[tuple[float, bytes]] = []
        self._panel = Panel()
        self._latest = 0.0

    def add(self, t: float, message: bytes) -> None:
        try:
            if self._file and self._is_over(self._file, t):
                self._unwritten += [(self._latest, each) for each in self._panel.keys_up()]
                self.end()
            self._file = self._file or self._begin_file(t)
            self._unwritten.append((t, message))
        finally:
            self._panel.take(message)
            self._latest = t

    def release_all(self, t: float) -> None:
        for message in self._panel.keys_up() + self._panel.pedals_up():
            self.add(t, message)

    def write(self) -> None:
        if not (self._file and self._unwritten):
            return
        self._check_space()
        first = self._file.is_empty
        self._file.append(self._unwritten)
        if first:
            log.info("recording to %s", self._file.path)
        self._unwritten = []

    def end(self) -> None:
        self.write()
        self.close()

    def close(self) -> None:
        if self._file:
            with contextlib.suppress(OSError):
                self._file.close()
        self._file, self._unwritten = None, []

    def _is_over(self, file: GrowingMidi, t: float) -> bool:
        pause, panel = t - self._latest, self._panel
        if pause > LONGEST_WAIT or file.size > LARGEST:
            return True
        due = (
            file.size > FULL_SIZE
            or (pause > BREATH and t - file.start > FULL_LENGTH)
            or (pause > LONG_PAUSE and not panel.pedals_up())
        )
        return due and not panel.keys_up()

    def _begin_file(self, t: float) -> GrowingMidi:
        self._check_space()
        self._unwritten = [(t, message) for message in self._panel.messages()]
        stem = f"{self._stem}-{time.strftime('%Y%m%d-%H%M%S')}"
        for number in itertools.count(1):
            with contextlib.suppress(FileExistsError):
                suffix = f"_{number:03}" if number > 1 else ""
                file = GrowingMidi(self._folder / f"{stem}{suffix}.mid", t)
                break
        return file

    def _check_space(self) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        if shutil.disk_usage(self._folder).free < FREE_SPACE:
            raise OSError(errno.ENOSPC, f"less than {FREE_SPACE >> 20} MB is free")
