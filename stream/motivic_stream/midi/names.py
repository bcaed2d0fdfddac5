"""Which port a name means. No device is needed to test this."""

import re
import sys
from collections.abc import Sequence

from motivic_stream.errors import MotivicError

ALSA_NUMBERING = re.compile(r" \d+:\d+$")
"""As in `Piano:Piano MIDI 1 20:0`."""
WINDOWS_NUMBERING = re.compile(r"(?:^|(?<=\())\d+- | \d+$")
"""As in `2- Piano 0`, and `MIDIIN2 (2- Piano) 1`."""
NUMBERING = WINDOWS_NUMBERING if sys.platform == "win32" else ALSA_NUMBERING
"""What the system hands out anew each time that a device is plugged in."""

NOT_INSTRUMENTS = ("midi through", "motivic cues")


class Ambiguous(MotivicError):
    """More than one port fits."""


def find_port(
    wanted: str | None, ports: Sequence[str], numbering: re.Pattern[str] = NUMBERING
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
        raise Ambiguous(f"{lead}; name one of {', '.join(map(repr, fits))}")
    return fits[0] if fits else None


def _best_fits(wanted: str, ports: Sequence[str], numbering: re.Pattern[str]) -> list[str]:
    bare = {port: numbering.sub("", port).casefold() for port in ports}
    typed = wanted.strip().casefold()
    # A number must match whole, or "Port 1" would take "Port 10".
    part = re.compile(rf"(?!(?<=\d)\d){re.escape(typed)}(?!(?<=\d)\d)")
    return (
        [port for port in ports if port == wanted]
        or [port for port in ports if bare[port] == typed]
        or [port for port in ports if typed in bare[port].split(":")]
        or [port for port in ports if part.search(bare[port])]
        or [port for port in ports if bare[port] == numbering.sub("", typed)]
        or [port for port in ports if numbering.sub("", typed) in bare[port].split(":")]
    )
