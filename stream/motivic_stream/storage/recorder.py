"""Keeps what was played and what was cued, in a series of Standard MIDI Files for each source."""

import logging
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple, override

from msgspec.structs import replace

from motivic import Collector, Config, Event, events
from motivic.analyzer import LIVE_SUMMARY
from motivic.commands import Command
from motivic_stream.errors import MotivicError
from motivic_stream.midi.messages import is_whole
from motivic_stream.outputs.worker import Worker
from motivic_stream.process.throttled_log import ThrottledLog
from motivic_stream.requests.packed import pack
from motivic_stream.storage.take_log import Cue, Cued, Found, Obeyed, analysis_settings
from motivic_stream.storage.take_writer import TakeEntry, TakeWriter

log = logging.getLogger(__name__)

QUEUE_LIMIT = 200_000
WRITE_PAUSE = 0.5
"""Seconds between writes, and so the most that a kill can lose."""
GRACE = 10.0


class Job(NamedTuple):
    source: str
    t: float
    entry: TakeEntry


class Recorder(Worker[Job]):
    """Writes `<source>-<date>-<time>.mid` into a folder. Nothing is overwritten or deleted."""

    def __init__(self, folder: str | Path, config: Config) -> None:
        super().__init__("recorder", limit=QUEUE_LIMIT, grace=GRACE)
        self._folder, self._config = Path(folder), analysis_settings(config)
        if self._folder.is_file() or self._folder.suffix.lower() in (".mid", ".midi"):
            raise MotivicError(f"recordings go into a folder, and {folder} names a file")
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=self._folder).close()
        except OSError as error:
            raise MotivicError(f"cannot record into {folder}: {error.strerror}") from None
        self._writers: dict[str, TakeWriter] = {}
        self._failures: dict[str, str] = {}
        """By source, why its latest write failed."""
        self._warnings = ThrottledLog(log)

    async def __aexit__(self, *error: object) -> None:
        await super().__aexit__(*error)
        if self._thread.is_alive() or self._failures:
            cause = next(iter(self._failures.values()), "the disk is too slow")
            raise MotivicError(f"the end was not recorded into {self._folder}: {cause}")

    def record(self, source: str, message: Sequence[int], t: float) -> None:
        """Keep a whole channel or system exclusive message. Clock and its kin are left out."""
        if is_whole(data := bytes(message)):
            self._put(Job(source, t, data))

    def send(self, events: Sequence[Event]) -> None:
        for event in events:
            if isinstance(event, Cue):
                self._put(Job(event.source, event.t, Cued(event)))

    def record_command(self, source: str, command: Command, t: float) -> None:
        self._put(Job(source, t, Obeyed(t, pack(replace(command, transaction=None)))))

    def collector(self, source: str, *, whole: bool) -> Collector:
        """One for the source's analyzer, which has the summary's motives recorded too."""
        return _RecordingCollector(
            None if whole else LIVE_SUMMARY, partial(self._record_found, source)
        )

    def release_all(self, source: str, t: float) -> None:
        """End the sounding notes in the recording too, as when the input is lost."""
        self._put(Job(source, t, "release"))

    def end(self, source: str) -> None:
        self._put(Job(source, 0.0, "end"))

    def _record_found(self, source: str, found: Found) -> None:
        self._put(Job(source, found.event.t, found))

    def _work(self) -> None:
        by_source = attrgetter("source")
        while not self._finished:
            for source, jobs in groupby(sorted(self._take(), key=by_source), key=by_source):
                self._write(source, list(jobs))
            self._closing.wait(WRITE_PAUSE)
        for writer in self._writers.values():
            writer.close()

    def _write(self, source: str, jobs: list[Job]) -> None:
        writer = self._writers.setdefault(source, TakeWriter(self._folder, source, self._config))
        try:
            if any(isinstance(job.entry, bytes) for job in jobs):
                self._failures.pop(source, None)
            writer.write([(job.t, job.entry) for job in jobs])
        except OSError as error:
            self._failures[source] = error.strerror or str(error)
            self._count("unwritten", len(jobs))
            self._warnings.warn(f"cannot record into {self._folder}: {error.strerror}")
        if jobs[-1].entry == "end":
            del self._writers[source]


class _RecordingCollector(Collector):
    def __init__(self, limit: int | None, record: Callable[[Found], None]) -> None:
        super().__init__(limit)
        self._record = record

    @override
    def add(self, event: Event) -> None:
        super().add(event)
        if type(event) is events.Forgotten or (
            type(event) is events.Motive and event.phase in ("discovered", "completed")
        ):
            self._record(Found(event))
