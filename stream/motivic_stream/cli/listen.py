"""Listen to MIDI ports, and publish phrases and motives over MQTT, until stopped.

It waits for a port or a broker that is not there yet, and recovers from losing either.
Each port is a source of its own; with --name they are heard together, as one.

examples:
  motivic listen                     the only port, to a broker started on loopback
  motivic listen Piano --monitor     the port with Piano in its name, and the monitor page
  motivic listen --virtual           a port for a DAW to send to
  motivic listen --forwarded --broker mqtt://hub     all that `motivic forward` sends there
"""

from argparse import ArgumentParser, Namespace
from contextlib import ExitStack

from motivic_stream.cli import options
from motivic_stream.cli.configuring import check_name, configure
from motivic_stream.cli.running import run_until_stopped
from motivic_stream.clock import StreamClock
from motivic_stream.config import Config
from motivic_stream.errors import MotivicError
from motivic_stream.live.hub import open_hub
from motivic_stream.process.tasks import together
from motivic_stream.sources.forwarded import hear_forwarders
from motivic_stream.sources.port import find_ports, hear_ports


def add_arguments(parser: ArgumentParser) -> None:
    options.add_ports(parser)
    parser.add_argument(
        "--forwarded",
        nargs="*",
        type=check_name,
        metavar="SOURCE",
        help="take these sources from the broker (default: all that are forwarded to it)",
    )
    options.add_outputs(parser, name="PORT as typed, or `live`")


def run(args: Namespace) -> int:
    config = configure(args)
    has_ports = args.forwarded is None or bool(config.input.ports or args.virtual)
    if args.name and not has_ports:
        raise MotivicError("`motivic forward` names its source; to pick one: --forwarded SOURCE")
    run_until_stopped(_listen(args, config, has_ports))
    return 0


async def _listen(args: Namespace, config: Config, has_ports: bool) -> None:
    with ExitStack() as stack:
        sources = stack.enter_context(find_ports(config, args.virtual)) if has_ports else {}
        async with open_hub(config, quiet=args.quiet, needs_broker=False) as hub:
            work = []
            if sources:
                sinks = [(hub.add(name, StreamClock()), ports) for name, ports in sources.items()]
                work.append(hear_ports(sinks, config.input))
            if args.forwarded is not None:
                work.append(hear_forwarders(hub, args.forwarded))
            await together(work)
