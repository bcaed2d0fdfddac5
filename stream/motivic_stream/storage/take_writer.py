"""One source's recording: where each of its files begins and ends."""

import contextlib
import errno
import itertools
import logging
import re
import shutil
import time
from collections import deque
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from motivic import Config, midi
from motivic.commands import Sensitivity
from motivic.phrases import PhraseSettings
from motivic_stream.midi.instrument_state import InstrumentState
from motivic_stream.storage.growing_midi import GrowingMidi
from motivic_stream.storage.take_log import (
    MAX_LOG_BYTES,
    LogEntry,
    Obeyed,
    Settings,
    TakeLogEncoder,
    Tally,
)

log = logging.getLogger(__name__)

FULL_LENGTH, SHORT_PAUSE = 3600.0, 2.0
"""A file of this many seconds ends at the next pause of this many."""
LONG_PAUSE = 600.0
"""A pause that ends any file."""
FULL_SIZE = 2**20
"""A file with this many bytes of messages ends when no key is down."""
LONGEST_WAIT, LARGEST = 6 * 3600.0, 4 * FULL_SIZE
"""These end a file even while keys are down. The format cannot tell of a wait of 7.5 hours."""
LONGEST_LOG = MAX_LOG_BYTES // 2
FREE_SPACE = 100 * 2**20
"""Bytes that are left on the disk for the memory file and the system."""

type TakeEntry = bytes | LogEntry | Literal["release", "end"]
"""A message, an entry for the log, the release of every key and pedal, or the end of the file."""


class TakeWriter:
    """Each file opens with the settings, controllers and held keys that are then in force."""

    def __init__(self, folder: Path, source: str, config: Config) -> None:
        self._folder, self._config = folder, config
        self._stem = re.sub(r"\W+", "-", source).strip("-")[:48] or "motivic"
        self._file: GrowingMidi | None = None
        self._log, self._tally = TakeLogEncoder(), Tally()
        self._unlogged: list[LogEntry] = []
        self._instrument = InstrumentState()
        self._latest = 0.0

    def write(self, entries: Iterable[tuple[float, TakeEntry]]) -> None:
        """After an OSError the file is closed, and the rest only sets how the next will open."""
        to_come = deque(entries)
        try:
            while to_come:
                self._add(*to_come[0])
                to_come.popleft()
            self._flush()
        except OSError:
            self.close()
            for _, entry in to_come:
                self._track_state(entry)
            raise

    def close(self) -> None:
        if self._file:
            with contextlib.suppress(OSError):
                self._file.close()
        self._file = None

    def _add(self, t: float, entry: TakeEntry) -> None:
        if isinstance(entry, bytes):
            if self._file and self._is_over(self._file, t):
                for key_up in self._instrument.keys_up():
                    self._file.add(self._latest, key_up)
                self._add(t, "end")
            self._file = self._file or self._begin_file(t)
            self._put(self._file, t, entry)
            self._latest = t
        elif entry == "release":
            for message in self._all_up():
                self._add(t, message)
        elif entry == "end":
            self._flush()
            self.close()
        elif self._file:
            self._unlogged.append(entry)
        self._track_state(entry)

    def _track_state(self, entry: TakeEntry) -> None:
        """Keep up with all that a file opens with."""
        if isinstance(entry, bytes):
            self._instrument.take(entry)
        elif entry == "release":
            for message in self._all_up():
                self._instrument.take(message)
        elif isinstance(entry, Obeyed) and type(command := entry.command.unpack()) is Sensitivity:
            self._config = replace(self._config, phrases=PhraseSettings(sensitivity=command.value))

    def _all_up(self) -> list[bytes]:
        return self._instrument.keys_up() + self._instrument.pedals_up()

    def _flush(self) -> None:
        if not (self._file and (self._file.has_unwritten or self._unlogged)):
            return
        self._check_space()
        if self._unlogged:
            for meta_event in self._log.meta_events([*self._unlogged, self._tally]):
                self._file.add(self._latest, meta_event)
            self._unlogged = []
        first = self._file.is_empty
        self._file.write()
        if first:
            log.info("recording to %s", self._file.path)

    def _put(self, file: GrowingMidi, t: float, message: bytes) -> None:
        onset = file.add(t, message)
        if midi.is_note_on(message):
            self._tally = self._tally.after(onset, message[1])

    def _is_over(self, file: GrowingMidi, t: float) -> bool:
        pause, instrument = t - self._latest, self._instrument
        if pause > LONGEST_WAIT or file.size > LARGEST or self._log.unpacked_size > LONGEST_LOG:
            return True
        due = (
            file.size - self._log.packed_size > FULL_SIZE
            or (pause > SHORT_PAUSE and t - file.start > FULL_LENGTH)
            or (pause > LONG_PAUSE and not instrument.pedals_up())
        )
        return due and not instrument.keys_up()

    def _begin_file(self, t: float) -> GrowingMidi:
        self._check_space()
        stem = f"{self._stem}-{time.strftime('%Y%m%d-%H%M%S')}"
        for number in itertools.count(1):
            with contextlib.suppress(FileExistsError):
                suffix = f"_{number:03}" if number > 1 else ""
                file = GrowingMidi(self._folder / f"{stem}{suffix}.mid", t)
                break
        self._log, self._tally, self._unlogged = (
            TakeLogEncoder(),
            Tally(),
            [Settings(t, self._config)],
        )
        for message in self._instrument.messages():
            self._put(file, t, message)
        return file

    def _check_space(self) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        if shutil.disk_usage(self._folder).free < FREE_SPACE:
            raise OSError(errno.ENOSPC, f"less than {FREE_SPACE >> 20} MB is free")
