"""Which web pages may use the embedded broker's WebSocket.

A browser lets any page open a WebSocket to this machine, but names the page's site in the Origin
header. That is never compared with the Host header, so a site gains nothing by pointing its own
name at this machine (DNS rebinding). `null` is not local: a page opened as a file sends it, but so
does a sandboxed frame on any site.
"""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlsplit

LOCAL_HOSTS = ("localhost", "127.0.0.1", "::1")
DEFAULT_PORTS = {"http": 80, "https": 443}


class Origin(NamedTuple):
    scheme: str
    host: str
    port: int | None


NULL = Origin("null", "", None)


def parse_origin(text: str) -> Origin:
    """The origin of a page's address, so that one may be pasted whole. Raises ValueError."""
    if text == "null":
        return NULL
    with suppress(ValueError):
        parts = urlsplit(text.strip())
        if parts.scheme and parts.hostname and "*" not in parts.hostname:
            port = parts.port or DEFAULT_PORTS.get(parts.scheme)
            return Origin(parts.scheme, parts.hostname.encode("idna").decode(), port)
    raise ValueError(f"{text!r} is not an origin: write one site in full, as https://example.org")


def is_allowed(header: str, listed: Iterable[str]) -> bool:
    try:
        origin = parse_origin(header)
    except ValueError:
        return False
    is_local = origin.scheme in DEFAULT_PORTS and origin.host in LOCAL_HOSTS
    return is_local or origin in map(parse_origin, listed)
