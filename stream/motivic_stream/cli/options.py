"""Options that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from typing import get_args

from motivic_stream.config import profiles, typed_path
from motivic_stream.midi.settings import DEFAULT_VIRTUAL, Backend
from motivic_stream.text import legible


def add_config(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--config", metavar="FILE", help=f"a TOML file, or a profile: {', '.join(profiles())}"
    )


def add_backend(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--backend", choices=get_args(Backend), help="the MIDI system (default: auto)"
    )


def add_ports(parser: ArgumentParser) -> None:
    parser.add_argument(
        "ports",
        nargs="*",
        type=legible,
        metavar="PORT",
        help="any part of a name (default: the only port)",
    )
    parser.add_argument(
        "--virtual",
        nargs="?",
        const=DEFAULT_VIRTUAL,
        type=legible,
        action="append",
        default=[],
        metavar="NAME",
        help="make a port for a DAW to send to",
    )
    add_backend(parser)


def add_broker(parser: ArgumentParser, default: str, name: str) -> None:
    parser.add_argument(
        "--broker", metavar="URL", help=f"mqtt://HOST:PORT, mqtts://, ws:// or wss:// ({default})"
    )
    parser.add_argument("--name", metavar="SOURCE", help=f"the name in topics (default: {name})")


def add_follow(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--follow",
        action="append",
        type=typed_path,
        metavar="FILE",
        help="fire the markers of a rehearsal or a score as it is played; may be repeated",
    )


def add_read_only(add: Callable[..., object]) -> None:
    add("--read-only", action="store_true", help="take no commands from the page, as for a kiosk")


def add_outputs(parser: ArgumentParser, name: str) -> None:
    """The options of every command that runs the live path."""
    add_config(parser)
    add_broker(parser, "default: start one on loopback", name)
    add = parser.add_argument_group("more outputs").add_argument
    add("--osc", action="append", metavar="HOST:PORT", help="send OSC too; may be repeated")
    add(
        "--midi-cues",
        nargs="?",
        const="",
        metavar="PORT",
        help="send cues as MIDI too (default: on a virtual port)",
    )
    add(
        "--midi-clock",
        nargs="?",
        const="",
        metavar="PORT",
        help="send MIDI clock that follows the player (default: on a virtual port)",
    )
    add(
        "--plugin",
        action="append",
        metavar="FILE",
        help="pass events to FILE.py[:FUNCTION] or an installed plugin; may be repeated",
    )
    add(
        "--midi-out",
        nargs="?",
        const="",
        metavar="PORT",
        help="where plugins play their notes (default: on a virtual port)",
    )
    add(
        "--monitor",
        nargs="?",
        const=True,
        type=_port,
        metavar="N",
        help="serve the monitor page on loopback, on TCP port N if one is given",
    )
    add_read_only(add)
    add(
        "--home-assistant",
        action="store_true",
        default=None,
        help="show each source in Home Assistant, by MQTT discovery",
    )
    add("--quiet", action="store_true", help="print no cues in the terminal")
    add_follow(parser)
    add = parser.add_argument_group("memory").add_argument
    add(
        "--motive",
        action="append",
        metavar="[NAME=]FILE",
        help="know the tune in a short MIDI file by name; may be repeated",
    )
    add("--memory", type=typed_path, metavar="FILE", help="keep the motives across restarts")
    add("--record", type=typed_path, metavar="FOLDER", help="keep what is played, as MIDI files")


def _port(text: str) -> int:
    if not (text.isdecimal() and int(text) < 65536):
        hint = "" if text.isdecimal() else "; put --monitor after it"
        raise ArgumentTypeError(f"{text!r} is not a port number{hint}")
    return int(text)
