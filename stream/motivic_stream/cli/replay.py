"""Play a MIDI file through the live path, and exit when all of it is published.

The events are those that `motivic analyze --format jsonl` prints, at any speed.

examples:
  motivic replay concert.mid --monitor
  motivic replay concert.mid --speed inf --broker mqtt://hub
"""

import math
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable, Sequence
from pathlib import Path

from motivic_stream.cli import options, reading
from motivic_stream.cli.configuring import configure
from motivic_stream.cli.running import run_until_stopped
from motivic_stream.config import Config
from motivic_stream.errors import MotivicError
from motivic_stream.live.hub import open_hub
from motivic_stream.midi.files import MidiReader
from motivic_stream.sources.playback import play
from motivic_stream.storage.takes import Take
from motivic_stream.text import legible


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a MIDI file")
    add_speed(parser)
    reading.add_arguments(parser)
    options.add_outputs(parser, name="the file's stem")


def add_speed(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--speed",
        type=_speed,
        default=1.0,
        metavar="X",
        help="times as fast as written; `inf` is as fast as the broker can take it (default: 1)",
    )


def run(args: Namespace) -> int:
    config = configure(args)
    take = reading.live_take(args.file, args, config)
    messages = MidiReader(args.file, metre=args.metre)
    return perform(args, config, legible(args.file.stem), messages, take)


def perform(
    args: Namespace,
    config: Config,
    name: str,
    messages: Iterable[tuple[float, Sequence[int]]],
    take: Take | None = None,
) -> int:
    async def work() -> None:
        async with open_hub(config, quiet=args.quiet, needs_broker=True) as hub:
            await play(hub, config.name or name, messages, args.speed, take)
        if not hub.mqtt.flushed:
            raise MotivicError(f"the end was not published: {hub.mqtt.broker} did not come back")

    run_until_stopped(work())
    return 0


def _speed(text: str) -> float:
    try:
        speed = float(text)
    except ValueError:
        speed = math.nan
    if not speed > 0:
        raise ArgumentTypeError(f"{text!r} is not a number above 0")
    return speed
