"""Topics are `motivic/<source>/<kind>`, whatever characters the source's name holds."""

from functools import lru_cache
from urllib.parse import quote, unquote

BASE = "motivic"
MAX_NAME_LENGTH = 255
ONLINE, OFFLINE = b"online", b"offline"
EMBEDDED = "$SYS/motivic/embedded"
"""Retained on an embedded broker, and on no other."""


@lru_cache(maxsize=4096)
def topic(source: str | None, kind: str) -> str:
    """The topic of one source or, for None, the filter that matches every source's.

    Characters that mean something to MQTT are percent-encoded, so no two names share a topic.
    """
    if source is None:
        return f"{BASE}/+/{kind}"
    level = "".join(quote(c, safe="") if c in "/+#%" or not c.isprintable() else c for c in source)
    return f"{BASE}/{level}/{kind}"


def parse_topic(name: str) -> tuple[str, str]:
    """The source and the kind, which may have several levels."""
    _, source, kind = (*name.split("/", 2), "", "")[:3]
    return unquote(source), kind
