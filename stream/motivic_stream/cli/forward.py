"""Send a MIDI port's messages, with their times, to a broker, and analyse nothing here.

This suits a small computer beside each instrument. `motivic listen --forwarded` does the analysis.

example:
  motivic forward Piano --broker mqtt://hub --name room1
"""

import asyncio
import logging
import socket
from argparse import ArgumentParser, Namespace
from contextlib import AsyncExitStack

from motivic_stream.cli import options
from motivic_stream.cli.configuring import configure
from motivic_stream.cli.running import run_until_stopped
from motivic_stream.config import Config
from motivic_stream.errors import MotivicError
from motivic_stream.live.health import Losses
from motivic_stream.mqtt.choice import open_broker
from motivic_stream.outputs.forwarder import Forwarder
from motivic_stream.process.tasks import together
from motivic_stream.sources.port import find_ports, hear_ports

log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    options.add_ports(parser)
    options.add_config(parser)
    options.add_broker(parser, "needed", name="this computer's name")


def run(args: Namespace) -> int:
    config = configure(args)
    if config.mqtt.broker is None:
        raise MotivicError("say where to forward to, with --broker mqtt://HOST:PORT")
    run_until_stopped(_forward(config, args.virtual))
    return 0


async def _forward(config: Config, virtual: list[str]) -> None:
    async def report_losses(forwarder: Forwarder) -> None:
        losses = Losses()
        while True:
            await asyncio.sleep(1)
            losses.report(forwarder.dropped)

    async with AsyncExitStack() as stack:
        sources = stack.enter_context(find_ports(config, virtual))
        broker = await stack.enter_async_context(
            open_broker(config.mqtt, config.embedded, may_be_absent=True)
        )
        sinks = []
        for name, ports in sources.items():
            # Rooms tend to have the same instrument, so a port's name alone would not do.
            host = socket.gethostname()
            name = config.name or (f"{host} {name}" if len(sources) > 1 else host)
            log.info("forwarding as %r", name)
            sinks.append((forwarder := Forwarder(name, broker, config.mqtt), ports))
            stack.push_async_callback(forwarder.close)
        reports = [report_losses(forwarder) for forwarder, _ in sinks]
        await together([hear_ports(sinks, config.input), *reports])
