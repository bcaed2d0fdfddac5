"""What `analyze` does with each file: feeds it to an analyzer, and prints or saves the results."""

import logging
import sys
from argparse import Namespace
from collections.abc import Iterator
from itertools import batched, chain
from pathlib import Path

import msgspec

from motivic import Analyzer, Collector, Event
from motivic_stream.analyzers import AnalyzerFactory
from motivic_stream.cli.reading import live_take
from motivic_stream.config import Config
from motivic_stream.errors import MotivicError
from motivic_stream.midi.files import MidiReader
from motivic_stream.reports.progress import Progress
from motivic_stream.reports.saving import destinations, save
from motivic_stream.state import new_run
from motivic_stream.text import legible
lazy from motivic_stream.plugins.trial import Trial
lazy from motivic_stream.reports.analysis import Analysis
lazy from motivic_stream.reports.markers import with_markers
lazy from motivic_stream.reports.picture import picture
lazy from motivic_stream.reports.text import report
lazy from motivic_stream.storage.memory_file import damaged, read_catalog
lazy from motivic_stream.storage.review import Review

log = logging.getLogger(__name__)

BATCH = 512
"""Messages analysed between writes."""


class FileAnalysis:
    def __init__(self, args: Namespace, config: Config, trial: Trial | None) -> None:
        self._args, self._config, self._trial = args, config, trial
        self._files: list[Path] = [path for matches in args.files for path in matches]
        self._progress = Progress(len(self._files))
        self._analyzers = AnalyzerFactory(config)
        self._pictures = destinations(args.html, self._files, ".html")
        self._marked = destinations(args.markers, self._files, ".marked.mid", config.follow)
        if set(self._pictures.values()) & set(self._marked.values()):
            raise MotivicError("--html and --markers name the same file")
        self._prints_events = args.format == "jsonl"

    def run(self) -> bool:
        """Whether every file could be analysed. One that cannot is logged, and stops no other."""
        succeeded = True
        for index, path in enumerate(self._files):
            try:
                self._analyse(index, path)
            except MotivicError as error:
                self._progress.clear()
                log.error("%s", error)
                succeeded = False
        self._progress.clear()
        return succeeded

    def _analyse(self, index: int, path: Path) -> None:
        # A take's cues are read first, so that they are not ahead of a file that still grows.
        analyzer, reader = self._analyzer(path), MidiReader(path, metre=self._args.metre)
        encoder = msgspec.json.Encoder()
        steps = self._trial.play(analyzer, reader) if self._trial else _play(analyzer, reader)
        needs_report = not self._prints_events or self._pictures or self._marked
        shows_progress = not (self._trial or (self._prints_events and sys.stdout.isatty()))
        kept: list[Event] = []
        batches = (reader.approximate_count() + 1) / BATCH
        for number, batch in enumerate(batched(steps, BATCH, strict=False)):
            events = list(chain.from_iterable(batch))
            if self._prints_events:
                sys.stdout.buffer.write(encoder.encode_lines(events))
            if needs_report:
                kept += events
            if shows_progress:
                self._progress.show(index, path.name, min(1, number / batches))
        if needs_report:
            self._progress.clear()
            self._report(index, path, Analysis(kept, reader.instrument_names()))

    def _analyzer(self, path: Path) -> Analyzer:
        config, source = self._config, self._args.name or legible(path.stem)
        if take := live_take(path, self._args, config):
            return Review(take, source=source, run=new_run())
        if not config.memory:
            return self._analyzers.new(source, None, Collector())
        catalog = read_catalog(config.memory, config.name, likely=source)
        try:
            return self._analyzers.new(source, catalog, Collector())
        except ValueError as error:
            raise damaged(config.memory, error) from None

    def _report(self, index: int, path: Path, analysis: Analysis) -> None:
        if not self._prints_events:
            text = report(analysis, everything=self._args.all)
            print("\n" * bool(index) + text, end="", flush=True)
        if target := self._pictures.get(path):
            save(target, picture(analysis))
            log.info("wrote %s", target)
        if target := self._marked.get(path):
            save(target, with_markers(path, analysis))
            log.info("wrote %s", target)


def _play(analyzer: Analyzer, reader: MidiReader) -> Iterator[list[Event]]:
    for t, message in reader:
        yield analyzer.feed(message, t)
    yield analyzer.finish()
