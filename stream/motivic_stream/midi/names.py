"""Which port a name means. No device is needed to test this."""

import re
import sys
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from motivic_stream.errors import MotivicError


class Numbering(NamedTuple):
    """Patterns for the numbers that are no part of a port's name."""

    device: str
    """What the system hands out anew each time that a device is plugged in."""
    position: str = "$"
    """What other programs' lists add, from which a name may have been copied."""


ALSA_NUMBERING = Numbering(r" \d+:\d+$")
"""As in `Piano:Piano MIDI 1 20:0`."""
WINDOWS_NUMBERING = Numbering(r"(?:^|(?<=\())\d+- ", r" 0$|(?<!port) \d+$")
"""As in `2- Piano 0`, and `MIDIIN2 (2- Piano) 1`. The 1 of `loopMIDI Port 1` is its own."""
NUMBERING = WINDOWS_NUMBERING if sys.platform == "win32" else ALSA_NUMBERING

NOT_INSTRUMENTS = ("midi through", "motivic cues", "motivic plugins")


class Ambiguous(MotivicError):
    """More than one port fits."""


def lasting_names(listed: Sequence[str], *, indexed: bool) -> list[str]:
    """A name for each port that is its alone, and stays when another device comes or goes.

    On Windows RtMidi's names are `indexed`: each ends in its place in the list.
    """
    names, seen = [], Counter[str]()
    for index, name in enumerate(listed):
        name = name.removesuffix(f" {index}") if indexed else name
        seen[name] += 1
        names.append(f"{name} #{seen[name]}" if name and seen[name] > 1 else name)
    return names


def twins(port: str, ports: Sequence[str]) -> set[str]:
    """It and the later ports to which the system gives the same name."""
    return {other for other in ports if re.fullmatch(rf"{re.escape(port)}( #\d+)?", other)}


def find_port(
    wanted: str | None, ports: Sequence[str], numbering: Numbering = NUMBERING
) -> str | None:
    """The port with this name or part of a name or, for None, the only instrument.

    Gives None if there is none yet, and raises `Ambiguous` if several fit equally well.
    """
    if wanted is None:
        fits = [p for p in ports if not any(word in p.casefold() for word in NOT_INSTRUMENTS)]
    else:
        fits = _best_fits(wanted, ports, numbering)
    if len(fits) > 1:
        lead = "there are several MIDI ports" if wanted is None else f"{wanted!r} fits several"
        raise Ambiguous(f"{lead}; name one of {choices(fits)}")
    return fits[0] if fits else None


def choices(ports: Sequence[str]) -> str:
    """To be copied into any shell: cmd.exe knows no single quotes."""
    return ", ".join(f'"{port}"' for port in ports)


def _best_fits(wanted: str, ports: Sequence[str], numbering: Numbering) -> list[str]:
    bare = {port: re.sub(numbering.device, "", port).casefold() for port in ports}
    typed = wanted.strip().casefold()
    # A number must match whole, or "Port 1" would take "Port 10".
    part = re.compile(rf"(?!(?<=\d)\d){re.escape(typed)}(?!(?<=\d)\d)")
    unplaced = re.sub(numbering.position, "", typed)
    unnumbered = {re.sub(numbering.device, "", name) for name in (typed, unplaced)}
    return (
        [port for port in ports if port == wanted]
        or [port for port in ports if bare[port] == typed]
        or [port for port in ports if typed in bare[port].split(":")]
        or [port for port in ports if part.search(bare[port])]
        or [port for port in ports if port.casefold() == unplaced]
        or [port for port in ports if bare[port] in unnumbered]
        or [port for port in ports if unnumbered & set(bare[port].split(":"))]
    )
