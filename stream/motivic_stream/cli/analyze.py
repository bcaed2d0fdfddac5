"""Analyse MIDI files as fast as possible, with no network.

Prints a report of each file's motives and phrases, or with `--format jsonl` the very events that
`replay` would publish. A file that cannot be read is named, the rest are analysed, and the exit
status is 1.
"""

import glob
import logging
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

import msgspec

from motivic import Analyzer, Collector, Config, Event, follow
from motivic_stream.cli import options
from motivic_stream.config import typed_path
from motivic_stream.errors import MotivicError
from motivic_stream.midi.files import read_named_midi
from motivic_stream.midi.files.timing import Timed
from motivic_stream.reports.piece import Piece
from motivic_stream.reports.progress import Progress
from motivic_stream.reports.saving import destinations, save
from motivic_stream.reports.text import report
from motivic_stream.state import new_run
from motivic_stream.storage.rehearsals import read_programme
from motivic_stream.storage.themes import Theme, read_theme
from motivic_stream.text import legible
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
    add("--metre", action="store_true", help="trust the file's bar lines, and use beat")
    add("--motive", action="append", metavar="[NAME=]FILE", help="know this tune by name")
    options.add_follow(parser)
    options.add_config(parser)


def run(args: Namespace) -> int:
    files = [path for matches in args.files for path in matches]
    config, progress, failed = options.configure(args), Progress(len(files)), False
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
            messages, instruments = read_named_midi(path, metre=args.metre)
            for share, said in _analyse(path, config, themes, programme, messages):
                if streams:
                    sys.stdout.buffer.write(encoder.encode_lines(said))
                if reports:
                    kept += said
                if not (streams and sys.stdout.isatty()):
                    progress.show(index, path.name, share)
            if reports:
                progress.clear()
                piece = Piece(kept, instruments)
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
    return int(failed)


def _matches(text: str) -> list[Path]:
    """No shell on Windows expands `*` and `?`. Brackets are taken as part of a name."""
    path = typed_path(text)
    found = [] if os.path.lexists(path) else glob.glob(str(path).replace("[", "[[]"))  # noqa: PTH207
    return sorted(map(Path, found)) or [path]


def _analyse(
    path: Path,
    config: Config,
    themes: list[Theme],
    programme: list[follow.Piece],
    messages: list[Timed],
) -> Iterator[tuple[float, list[Event]]]:
    """The file's events in batches, each with the share of the file that is done."""
    source, run = legible(path.stem), new_run()
    analyzer = Analyzer(config, source=source, run=run, collector=Collector())
    for theme in themes:
        theme.teach(analyzer)
    for followed in programme:
        analyzer.follow(followed)
    feed = analyzer.feed
    for start in range(0, len(messages), BATCH):
        batch = messages[start : start + BATCH]
        yield start / len(messages), [event for t, message in batch for event in feed(message, t)]
    yield 1.0, analyzer.finish()


def _save(path: Path, piece: Piece, picture_path: Path | None, marked_path: Path | None) -> None:
    if picture_path:
        save(picture_path, picture(piece))
        log.info("wrote %s", picture_path)
    if marked_path:
        save(marked_path, with_markers(path, piece))
        log.info("wrote %s", marked_path)
