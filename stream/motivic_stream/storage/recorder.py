"""Keeps what was played, in a series of Standard MIDI Files for each source."""

import logging
import tempfile
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import Literal

from mido.messages.specs import SPEC_BY_STATUS

from motivic_stream.complaints import Complaints
from motivic_stream.errors import MotivicError
from motivic_stream.midi import codes
from motivic_stream.outputs.worker import Worker
from motivic_stream.storage.tape import Tape

log = logging.getLogger(__name__)

QUEUE_LIMIT = 200_000
WRITE_PAUSE = 0.5
"""Seconds between writes, and so the most that a kill can lose."""
GRACE = 10.0

type Entry = bytes | Literal["release", "end"]


class Recorder(Worker[tuple[str, float, Entry]]):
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
        self._tapes: dict[str, Tape] = {}
        self._failures: dict[str, str] = {}
        """By source, why its latest write failed."""
        self._complaints = Complaints(log)

    async def __aexit__(self, *error: object) -> None:
        await super().__aexit__(*error)
        if self._thread.is_alive() or self._failures:
            cause = next(iter(self._failures.values()), "the disk is too slow")
            raise MotivicError(f"the end was not recorded into {self._folder}: {cause}")

    def record(self, source: str, message: Sequence[int], t: float) -> None:
        """Keep a whole channel or system exclusive message. Clock and its kin are left out."""
        if len(message) < 2 or not 0x80 <= message[0] <= codes.SYSEX:
            return
        if message[0] == codes.SYSEX:
            whole = message[-1] == codes.END_OF_SYSEX and bytes(message[1:-1]).isascii()
        else:
            whole = len(message) == SPEC_BY_STATUS[message[0]]["length"] and max(message[1:]) < 128
        if whole:
            self._put((source, t, bytes(message)))

    def release_all(self, source: str, t: float) -> None:
        """End the sounding notes in the recording too, as when the input is lost."""
        self._put((source, t, "release"))

    def end(self, source: str) -> None:
        self._put((source, 0.0, "end"))

    def _work(self) -> None:
        while not self._finished:
            for source, jobs in groupby(sorted(self._take(), key=_source), key=_source):
                self._write(source, [(t, entry) for _, t, entry in jobs])
            self._closing.wait(WRITE_PAUSE)
        for tape in self._tapes.values():
            tape.close()

    def _write(self, source: str, entries: list[tuple[float, Entry]]) -> None:
        tape = self._tapes.setdefault(source, Tape(self._folder, source))
        try:
            for t, entry in entries:
                if isinstance(entry, bytes):
                    self._failures.pop(source, None)
                    tape.add(t, entry)
                elif entry == "release":
                    tape.release_all(t)
                else:
                    tape.end()
            if entry == "end":
                del self._tapes[source]
            tape.write()
        except OSError as error:
            tape.close()
            self._failures[source] = error.strerror or str(error)
            self._count("unwritten", len(entries))
            self._complaints.warn(f"cannot record into {self._folder}: {error.strerror}")


def _source(job: tuple[str, float, Entry]) -> str:
    return job[0]
