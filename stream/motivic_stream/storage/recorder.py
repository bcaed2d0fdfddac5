"""Keeps what was played, in a series of Standard MIDI Files for each source."""

import contextlib
import errno
import itertools
import logging
import re
import shutil
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

from mido.messages.specs import SPEC_BY_STATUS

from motivic_stream.complaints import Complaints
from motivic_stream.errors import MotivicError
from motivic_stream.midi import codes
from motivic_stream.outputs.worker import Worker
from motivic_stream.storage.growing_midi import GrowingMidi

log = logging.getLogger(__name__)

QUEUE_LIMIT = 200_000
WRITE_PAUSE = 0.5
"""Seconds between writes, and so the most that a kill can lose."""
GRACE = 10.0
FULL_LENGTH, BREATH = 3600.0, 2.0
"""A file of this many seconds ends at the next pause of this many."""
LONG_PAUSE = 600.0
"""A pause that ends any file."""
FULL_SIZE = 2**20
FREE_SPACE = 100 * 2**20
"""Bytes that are left on the disk for the memory file and the system."""

MPE_ZONE = {codes.RPN_HIGH: 0, codes.RPN_LOW: 6}

Timed: TypeAlias = tuple[float, bytes]


class Recorder(Worker[tuple[str, float, bytes]]):
    """Writes `<source>-<date>-<time>.mid` into a folder. Nothing is overwritten or deleted."""

    def __init__(self, folder: str | Path) -> None:
        super().__init__("recorder", limit=QUEUE_LIMIT, grace=GRACE)
        self._folder = Path(folder)
        if self._folder.is_file() or self._folder.suffix.lower() in (".mid", ".midi"):
            raise MotivicError(f"recordings go into a folder, and {folder} names a file")
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=self._folder).close()
        except OSError as error:
            raise MotivicError(f"cannot record into {folder}: {error.strerror}") from None
        self._channels: dict[str, set[int]] = {}
        self._complaints = Complaints(log)

    def record(self, source: str, message: Sequence[int], t: float) -> None:
        """Keep a whole channel message. Clock, sensing and system exclusive are left out."""
        if (
            len(message) > 1
            and 0x80 <= message[0] < codes.SYSEX
            and len(message) == SPEC_BY_STATUS[message[0]]["length"]
            and max(message[1:]) < 0x80
        ):
            self._channels.setdefault(source, set()).add(message[0] & 0xF)
            self._put((source, t, bytes(message)))

    def release_all(self, source: str, t: float) -> None:
        """End the sounding notes in the recording too, as when the input is lost."""
        for channel in sorted(self._channels.pop(source, ())):
            for controller in (codes.SUSTAIN, codes.SOSTENUTO, codes.ALL_NOTES_OFF):
                self._put((source, t, bytes((codes.CONTROLLER | channel, controller, 0))))

    def _work(self) -> None:
        tapes: dict[str, Tape] = {}
        while not self._finished:
            played: dict[str, list[Timed]] = {}
            for source, t, message in self._take():
                played.setdefault(source, []).append((t, message))
            for source, messages in played.items():
                tape = tapes.setdefault(source, Tape(self._folder, source))
                try:
                    tape.add(messages)
                except OSError as error:
                    tape.close()
                    self._count("unwritten", len(messages))
                    self._complaints.warn(f"cannot record into {self._folder}: {error.strerror}")
            self._closing.wait(WRITE_PAUSE)
        for tape in tapes.values():
            tape.close()


class Tape:
    """One source's files. Each opens with the programs, pedals and MPE zones then in force."""

    def __init__(self, folder: Path, source: str) -> None:
        self._folder = folder
        self._stem = re.sub(r"\W+", "-", source).strip("-")[:48] or "motivic"
        self._file: GrowingMidi | None = None
        self._unwritten: list[Timed] = []
        self._last_note = 0.0
        self._setup: dict[tuple[int, int], list[bytes]] = {}
        self._parameter: dict[int, dict[int, int]] = {}

    def add(self, messages: list[Timed]) -> None:
        for t, message in messages:
            pause = t - self._last_note
            if self._file and (pause > LONG_PAUSE or self._file.size > FULL_SIZE):
                self._end_file()
            if message[0] & 0xF0 == codes.NOTE_ON and message[2]:
                if self._file and t - self._file.start > FULL_LENGTH and pause > BREATH:
                    self._end_file()
                self._last_note = t
                self._file = self._file or self._begin_file(t)
            self._follow_setup(message)
            if self._file:
                self._unwritten.append((t, message))
        self._write()

    def close(self) -> None:
        if self._file:
            with contextlib.suppress(OSError):
                self._file.close()
        self._file, self._unwritten = None, []

    def _begin_file(self, t: float) -> GrowingMidi:
        self._check_space()
        self._unwritten = [(t, message) for group in self._setup.values() for message in group]
        stem = f"{self._stem}-{time.strftime('%Y%m%d-%H%M%S')}"
        for number in itertools.count(1):
            with contextlib.suppress(FileExistsError):
                suffix = f"_{number:03}" if number > 1 else ""
                file = GrowingMidi(self._folder / f"{stem}{suffix}.mid", t)
                break
        return file

    def _end_file(self) -> None:
        self._write()
        self.close()

    def _write(self) -> None:
        if self._file and self._unwritten:
            self._check_space()
            first = self._file.is_empty
            self._file.append(self._unwritten)
            if first:
                log.info("recording to %s", self._file.path)
            self._unwritten = []

    def _check_space(self) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        if shutil.disk_usage(self._folder).free < FREE_SPACE:
            raise OSError(errno.ENOSPC, f"less than {FREE_SPACE >> 20} MB is free")

    def _follow_setup(self, message: bytes) -> None:
        status, number = message[:2]
        if status & 0xF0 == codes.PROGRAM:
            self._setup[status, 0] = [message]
        elif status & 0xF0 != codes.CONTROLLER:
            return
        elif number in (codes.SUSTAIN, codes.SOSTENUTO):
            self._setup[status, number] = [message]
        elif number in MPE_ZONE:
            self._parameter.setdefault(status, {})[number] = message[2]
        elif number == codes.DATA_ENTRY and self._parameter.get(status) == MPE_ZONE:
            selection = [bytes((status, *pair)) for pair in MPE_ZONE.items()]
            self._setup[status, number] = [*selection, message]
