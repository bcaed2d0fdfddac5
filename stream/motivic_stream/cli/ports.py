"""List the MIDI ports that can be listened to, one a line.

`motivic listen` takes any part of a name that fits one port only.
"""

import logging
from argparse import ArgumentParser, Namespace
from contextlib import closing

from motivic_stream.cli import options
from motivic_stream.cli.configuring import configure
from motivic_stream.midi.system import MidiSystem
from motivic_stream.text import printable

log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--outputs", action="store_true", help="list the ports that --midi-cues can send to"
    )
    options.add_backend(parser)
    options.add_config(parser)


def run(args: Namespace) -> int:
    backend = configure(args).input.backend
    with closing(MidiSystem("out" if args.outputs else "in", backend)) as system:
        names = system.names()
    for name in names:
        print(printable(name))
    if not names:
        log.info(
            "no MIDI ports on %s: plug in an instrument or, %s", system.backend, system.daw_hint
        )
    return 0
