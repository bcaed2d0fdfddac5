"""Analyse MIDI files as fast as possible, with no network.

Prints a report of each file's motives and phrases, or with `--format jsonl` the very events that
`replay` would publish. A file that cannot be read is named, the rest are analysed, and the exit
status is 1.

A take that was recorded with --record has the cues that it had live, with their ids and names,
unless --afresh, --motive, --memory, --follow or settings of the analysis are given.
"""

import glob
import logging
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import batched
from pathlib import Path

import msgspec
from msgspec.structs import replace

from motivic import Analyzer, Collector, Event, follow
from motivic_stream.cli import options, reading
from motivic_stream.config import Config, typed_path
from motivic_stream.errors import MotivicError
from motivic_stream.midi.files import MidiReader
from motivic_stream.reports.piece import Piece
from motivic_stream.reports.progress import Progress
from motivic_stream.reports.saving import destinations, save
from motivic_stream.reports.text import report
from motivic_stream.state import new_run
from motivic_stream.storage.memory_file import damaged, read_catalog
from motivic_stream.storage.rehearsals import read_programme
from motivic_stream.storage.review import Review
from motivic_stream.storage.takes import Take
from motivic_stream.storage.themes import Theme, read_theme
from motivic_stream.text import legible
lazy from motivic_stream.plugins.trial import Trial
lazy from motivic_stream.reports.markers import with_markers
lazy from motivic_stream.reports.picture import picture

log = logging.getLogger(__name__)

BATCH = 512
"""Messages analysed between writes."""


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "files",
        nargs="+",
        type=_matches,
        metavar="FILE",
        help="MIDI files, or a pattern like *.mid",
    )
    add("--format", choices=("text", "jsonl"), default="text", help="a report, or every event")
    add("--all", action="store_true", help="cut no list in the report short")
    add("--html", metavar="PATH", help="save a picture of the piece: a file or a folder")
    add("--markers", metavar="PATH", help="save a MIDI file with markers, likewise")
    reading.add_arguments(parser)
    add("--motive", action="append", metavar="[NAME=]FILE", help="know this tune by name")
    add("--memory", type=typed_path, metavar="FILE", help="know its motives; it is never written")
    add("--name", metavar="SOURCE", help="the source, in events and in the memory file")
    add("--plugin", action="append", metavar="FILE", help="try a plugin; may be repeated")
    options.add_follow(parser)
    options.add_config(parser)


def run(args: Namespace) -> int:
    # A show's plugins and memory, which its configuration may name, are not for a report.
    config = replace(options.configure(args), memory=args.memory)
    with (
        Trial(args.plugin, keep_stdout=args.format == "jsonl")
        if args.plugin
        else nullcontext() as trial
    ):
        return int(_analyse_all(args, config, trial) or bool(trial and trial.failed))


def _analyse_all(args: Namespace, config: Config, trial: Trial | None) -> bool:
    """Returns whether any file failed."""
    files = [path for matches in args.files for path in matches]
    progress, failed = Progress(len(files)), False
    themes = [read_theme(*named, config) for named in config.named_motives.items()]
    programme = read_programme(config.follow)
    pictures = destinations(args.html, files, ".html")
    marked = destinations(args.markers, files, ".marked.mid", config.follow)
    if set(pictures.values()) & set(marked.values()):
        raise MotivicError("--html and --markers name the same file")
    streams, encoder = args.format == "jsonl", msgspec.json.Encoder()
    reports = not streams or pictures or marked
    for index, path in enumerate(files):
        kept: list[Event] = []
        try:
            take = reading.live_take(path, args, config)
            messages = MidiReader(path, metre=args.metre)
            analyzer = _analyzer(args.name or legible(path.stem), take, config, themes, programme)
            for share, said in _analyse(analyzer, messages, trial):
                if streams:
                    sys.stdout.buffer.write(encoder.encode_lines(said))
                if reports:
                    kept += said
                if not (trial or (streams and sys.stdout.isatty())):
                    progress.show(index, path.name, share)
            if reports:
                progress.clear()
                piece = Piece(kept, messages.instrument_names())
                if not streams:
                    print(
                        "\n" * bool(index) + report(piece, everything=args.all), end="", flush=True
                    )
                _save(path, piece, pictures.get(path), marked.get(path))
        except MotivicError as error:
            progress.clear()
            log.error("%s", error)
            failed = True
    progress.clear()
    return failed


def _matches(text: str) -> list[Path]:
    """No shell on Windows expands `*` and `?`. Brackets are taken as part of a name."""
    path = typed_path(text)
    found = [] if os.path.lexists(path) else glob.glob(str(path).replace("[", "[[]"))  # noqa: PTH207
    return sorted(map(Path, found)) or [path]


def _analyzer(
    source: str,
    take: Take | None,
    config: Config,
    themes: list[Theme],
    programme: list[follow.Piece],
) -> Analyzer:
    if take:
        return Review(take, source=source, run=new_run())
    analyzer = Analyzer(config, source=source, run=new_run(), collector=Collector())
    if config.memory:
        try:
            analyzer.restore(read_catalog(config.memory, config.name, likely=source))
        except ValueError as error:
            raise damaged(config.memory, error) from None
    for theme in themes:
        theme.teach(analyzer)
    for followed in programme:
        analyzer.follow(followed)
    return analyzer


def _analyse(
    analyzer: Analyzer, messages: MidiReader, trial: Trial | None
) -> Iterator[tuple[float, list[Event]]]:
    """The events in batches, each with the share of the messages that is done."""
    steps = trial.play(analyzer, messages) if trial else _play(analyzer, messages)
    for number, batch in enumerate(batched(steps, BATCH, strict=False)):
        yield (
            number * BATCH / (messages.approximate_count() + 1),
            [event for said in batch for event in said],
        )


def _play(analyzer: Analyzer, messages: MidiReader) -> Iterator[list[Event]]:
    for t, message in messages:
        yield analyzer.feed(message, t)
    yield analyzer.finish()


def _save(path: Path, piece: Piece, picture_path: Path | None, marked_path: Path | None) -> None:
    if picture_path:
        save(picture_path, picture(piece))
        log.info("wrote %s", picture_path)
    if marked_path:
        save(marked_path, with_markers(path, piece))
        log.info("wrote %s", marked_path)
