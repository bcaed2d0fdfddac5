"""List every closed pattern of a MIDI file, with no budget."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

import msgspec

from motivic.patterns import DEFAULT_DIMENSIONS, DIMENSION_NAMES, Pattern, closed_patterns
from motivic_stream.cli import options
from motivic_stream.config import load_config
from motivic_stream.errors import MotivicError
from motivic_stream.midi.files import MidiReader
from motivic_stream.wording import clock, counted, note_names

TIMES_SHOWN = 12


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a MIDI file")
    parser.add_argument(
        "--dimensions",
        default=",".join(DEFAULT_DIMENSIONS),
        metavar="A,B",
        help=f"any of {', '.join(DIMENSION_NAMES)} (default: %(default)s)",
    )
    parser.add_argument(
        "--format", choices=("text", "jsonl"), default="text", help="jsonl prints a line a pattern"
    )
    parser.add_argument("--cycles", action="store_true", help="treat an ostinato as one pattern")
    parser.add_argument("--ornaments", action="store_true", help="let patterns skip ornaments")
    parser.add_argument("--metre", action="store_true", help="trust the file's bar lines, for beat")
    options.add_config(parser)


def run(args: Namespace) -> int:
    config, messages = load_config(args.config), MidiReader(args.file, metre=args.metre)
    dimensions = args.dimensions.replace(",", " ").split()
    if "beat" in dimensions and not args.metre:
        raise MotivicError("the dimension beat needs --metre, to trust the file's bar lines")
    try:
        for pattern in closed_patterns(
            messages, config, dimensions, cycles=args.cycles, ornaments=args.ornaments
        ):
            if args.format == "jsonl":
                sys.stdout.buffer.write(msgspec.json.encode(pattern) + b"\n")
            else:
                print(_describe(pattern))
    except ValueError as error:
        raise MotivicError(f"{args.file}: {error}") from None
    return 0


def _describe(pattern: Pattern) -> str:
    first, count = pattern.occurrences[0], len(pattern.occurrences)
    times = " ".join(clock(notes[0][0]) for notes in pattern.occurrences[:TIMES_SHOWN])
    kind = f", in rounds of {len(pattern.description)}" if pattern.cyclic else ""
    names = note_names([pitch for _, pitch in first], pattern.key, pattern.drum)
    lines = [
        f"{names}  ({counted(len(first), 'note')}{kind})",
        f"  {counted(count, 'time')}: {times}{' ...' if count > TIMES_SHOWN else ''}",
    ]
    for dimension in dict.fromkeys(name for step in pattern.description for name in step):
        values = " ".join(str(step.get(dimension, ".")) for step in pattern.description)
        lines.append(f"  {dimension}: {values}")
    return "\n".join(lines) + "\n"
