"""Play a bundled theme and variation through the live path. It needs no hardware and no broker.

Watch the cues in the terminal, open the monitor page at the address that is printed, or subscribe
to the broker. There is no sound.
"""

from argparse import ArgumentParser, Namespace

from msgspec.structs import replace

from motivic_stream.cli import options, replay
from motivic_stream.cli.configuring import configure
from motivic_stream.demo import messages


def add_arguments(parser: ArgumentParser) -> None:
    replay.add_speed(parser)
    options.add_outputs(parser, name="`demo`")


def run(args: Namespace) -> int:
    config = configure(args)
    if config.monitor is False:
        config = replace(config, monitor=True)
    return replay.perform(args, config, "demo", messages())
