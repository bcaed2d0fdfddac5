"""Serve the monitor page for every source on a broker, on this machine only.

It passes the page's commands on to each source, and waits for a broker that is not there yet.
"""

from argparse import ArgumentParser, Namespace

from motivic_stream.cli import options
from motivic_stream.cli.running import run_until_stopped
from motivic_stream.config import load_config
from motivic_stream.monitor import Monitor
from motivic_stream.monitor.relay import Relay
from motivic_stream.monitor.server import DEFAULT_PORT
from motivic_stream.mqtt.broker import Broker


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--broker", metavar="URL", help="mqtt://HOST:PORT (default: the one that `listen` starts)")
    add("--port", type=int, help=f"the page's port (default: {DEFAULT_PORT}, or any if it is busy)")
    add("--config", metavar="FILE", help="a TOML file with the broker's settings")
    options.add_read_only(add)


def run(args: Namespace) -> int:
    config = load_config(args.config)
    url = args.broker or config.mqtt.broker or f"mqtt://127.0.0.1:{config.embedded.port}"
    monitor = Monitor(args.port, read_only=args.read_only or config.read_only)
    run_until_stopped(_serve(Broker.parse(url, config.mqtt), monitor))
    return 0


async def _serve(broker: Broker, monitor: Monitor) -> None:
    async with monitor:
        await Relay(monitor).run(broker)
