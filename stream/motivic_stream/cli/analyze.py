"""Analyse MIDI files as fast as possible, with no network."""

import logging
import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

import msgspec

from motivic import Analyzer, Collector
from motivic_stream.config import load_config
from motivic_stream.errors import MotivicError
from motivic_stream.sources.files import read_midi

log = logging.getLogger(__name__)

BATCH = 512
"""Messages analysed between writes."""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="MIDI files")
    parser.add_argument("--format", choices=("jsonl",), default="jsonl")
    parser.add_argument("--config", type=Path, metavar="FILE", help="a TOML configuration")
    parser.add_argument("--metre", action="store_true", help="trust the file's bar lines")


def run(args: Namespace) -> int:
    config, run_id, failed = load_config(args.config), os.urandom(4).hex(), False
    encode, write = msgspec.json.Encoder().encode_lines, sys.stdout.buffer.write
    for path in args.files:
        try:
            messages = read_midi(path, metre=args.metre)
        except MotivicError as error:
            log.error("%s", error)
            failed = True
            continue
        analyzer = Analyzer(config, source=path.stem, run=run_id, collector=Collector())
        feed = analyzer.feed
        for start in range(0, len(messages), BATCH):
            write(encode([e for t, m in messages[start : start + BATCH] for e in feed(m, t)]))
        write(encode(analyzer.finish()))
    return int(failed)
