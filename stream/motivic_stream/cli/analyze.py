"""Analyse MIDI files as fast as possible, with no network.

Prints a report of each file's motives and phrases, or with `--format jsonl` the very events that
`replay` would publish. A file that cannot be read is named, the rest are analysed, and the exit
status is 1.

A take that was recorded with --record has the cues that it had live, with their ids and names,
unless --afresh, --motive, --memory, --follow or settings of the analysis are given.
"""

import glob
import os
from argparse import ArgumentParser, Namespace
from contextlib import nullcontext
from pathlib import Path

from msgspec.structs import replace

from motivic_stream.cli import options, reading
from motivic_stream.cli.configuring import configure
from motivic_stream.cli.file_analysis import FileAnalysis
from motivic_stream.config import typed_path
lazy from motivic_stream.plugins.trial import Trial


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
    config = replace(configure(args), memory=args.memory)
    with (
        Trial(args.plugin, keep_stdout=args.format == "jsonl")
        if args.plugin
        else nullcontext() as trial
    ):
        succeeded = FileAnalysis(args, config, trial).run()
        return int(not succeeded or bool(trial and trial.failed))


def _matches(text: str) -> list[Path]:
    """No shell on Windows expands `*` and `?`. Brackets are taken as part of a name."""
    path = typed_path(text)
    found = [] if os.path.lexists(path) else glob.glob(str(path).replace("[", "[[]"))  # noqa: PTH207
    return sorted(map(Path, found)) or [path]
