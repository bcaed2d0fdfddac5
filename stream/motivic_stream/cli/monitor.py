"""Serve the monitor page for every source on a broker, on this machine only.

It only subscribes, and waits for a broker that is not there yet.
"""

from argparse import ArgumentParser, Namespace

from motivic_stream.config import load_config
from motivic_stream.monitor import Monitor
from motivic_stream.monitor.relay import relay
from motivic_stream.monitor.server import DEFAULT_PORT
from motivic_stream.mqtt.broker import Broker
from motivic_stream.tasks import run_until_stopped


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--broker", metavar="URL", help="mqtt://HOST:PORT (default: the one that `listen` starts)")
    add("--port", type=int, help=f"the page's port (default: {DEFAULT_PORT}, or any if it is busy)")
    add("--config", metavar="FILE", help="a TOML file with the broker's settings")


def run(args: Namespace) -> int:
    config = load_config(args.config)
    url = args.broker or config.mqtt.broker or f"mqtt://127.0.0.1:{config.embedded.port}"
    run_until_stopped(_serve(Broker.parse(url, config.mqtt), args.port))
    return 0


async def _serve(broker: Broker, port: int | None) -> None:
    async with Monitor(port) as monitor:
        await relay(broker, monitor)
