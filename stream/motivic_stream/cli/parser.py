"""Finds the command, runs it, and turns whatever stops it into one line and an exit status.

A command is a module with `add_arguments(parser)` and `run(args) -> int`. Its docstring is its
help. Only the chosen one is imported, so that none pays for another's libraries.
"""

import argparse
import logging
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn
lazy from importlib.metadata import version

from motivic_stream.errors import MotivicError
from motivic_stream.process.console import prepare_streams
from motivic_stream.text import printable

COMMANDS = {
    "demo": "play a bundled piece through the live path; needs no hardware and no broker",
    "listen": "listen to MIDI ports, and publish phrases and motives over MQTT",
    "ports": "list the MIDI ports that can be listened to",
    "replay": "play a MIDI file through the live path",
    "analyze": "analyse MIDI files as fast as possible, with no network",
    "patterns": "list every closed pattern in a MIDI file",
    "monitor": "serve the monitor page for every source on a broker",
    "forward": "send a MIDI port's messages to a broker, for `listen` on another machine",
}
INTERRUPTED, BROKEN_PIPE = 130, 141  # as a shell reports SIGINT and SIGPIPE


def main(argv: Sequence[str] | None = None) -> NoReturn:
    prepare_streams()
    try:
        args = _parse(sys.argv[1:] if argv is None else argv)
        _log_to_stderr(args.verbose)
        status = args.run(args)
        sys.stdout.flush()
    except MotivicError as error:
        print(f"motivic: {printable(str(error))}", file=sys.stderr)
        status = 1
    except KeyboardInterrupt:
        status = INTERRUPTED
    except OSError as error:
        status = BROKEN_PIPE if isinstance(error, BrokenPipeError) else 1
        if status != BROKEN_PIPE:
            print(f"motivic: {printable(str(error))}", file=sys.stderr)
        # Python flushes once more as it exits, which must find somewhere to write.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    for argument in argv:
        if "\0" in argument:
            raise MotivicError(f"{argument}: no path or name can hold a NUL")
    parser = argparse.ArgumentParser(
        prog="motivic",
        description="Hears phrases and returning motives in live MIDI, and publishes them.",
        epilog="Start with `motivic demo`. `motivic COMMAND --help` says more about each.",
    )
    parser.add_argument("--version", action="store_true", help="print the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(
            name, help=summary, formatter_class=argparse.RawDescriptionHelpFormatter
        )
        if argv and argv[0] == name:
            module = import_module(f"motivic_stream.cli.{name}")
            command.description = module.__doc__
            module.add_arguments(command)
            command.add_argument("--verbose", action="store_true", help="log more detail")
            command.set_defaults(run=module.run)
    args = parser.parse_args(argv)
    if args.version:
        print(f"motivic {version('motivic')}")
        parser.exit()
    if "run" not in args:
        parser.exit(2, parser.format_help())
    return args


class _Formatter(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        return f"motivic: {printable(record.message)}"


def _log_to_stderr(verbose: bool) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.getLogger("motivic_stream").setLevel(logging.DEBUG if verbose else logging.INFO)
