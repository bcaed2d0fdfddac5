"""How `analyze` and `replay` read a file: a take with its live cues, unless told otherwise."""

import logging
from argparse import ArgumentParser, Namespace
from pathlib import Path

import motivic
from motivic_stream.config import Config
from motivic_stream.storage.take_log import analysis_settings, has_log
lazy from motivic_stream.storage.takes import Take, read_take

log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--metre", action="store_true", help="trust the file's bar lines, and use beat")
    add("--afresh", action="store_true", help="pass over the cues that a recorded take had live")


def live_take(path: Path, args: Namespace, config: Config) -> Take | None:
    """None for any other file, and for whoever asks for another analysis than the default."""
    if has_log(path) and not args.afresh:
        has_own = config.named_motives or config.follow or config.memory
        if not has_own and analysis_settings(config) == motivic.Config():
            return read_take(path)
        log.info("%s is analysed afresh; without settings, it has its live cues", path)
    return None
