"""The `[mqtt]` and `[embedded]` tables, apart from the code so that reading them is quick."""

from pathlib import Path
from typing import Annotated

from msgspec import Meta

from motivic.settings import Settings


class MqttSettings(Settings, frozen=True):
    broker: str | None = None
    """`mqtt://HOST:PORT`, or `mqtts://` for TLS; with none, the embedded broker is used."""
    username: str | None = None
    password_file: Path | None = None
    ca_file: Path | None = None
    """The certificates to trust, in place of the system's."""
    cert_file: Path | None = None
    """A client certificate, for a broker that asks for one."""
    key_file: Path | None = None
    stale_after: Annotated[float, Meta(gt=0)] = 1.0
    """Seconds that an event waits for an absent or stalled broker before it is dropped."""
    max_queue: Annotated[int, Meta(ge=1000)] = 20_000
    """Events that may wait for the broker, for each source."""
    control: bool = True
    """Whether requests, such as `reset`, are carried out."""


class EmbeddedSettings(Settings, frozen=True):
    host: str = "127.0.0.1"
    """Any address but loopback needs a password."""
    port: Annotated[int, Meta(ge=0, le=65535)] = 1883
    """0 takes any free port."""
    max_backlog: Annotated[int, Meta(ge=1 << 16)] = 16 << 20
    """Bytes that may wait for subscribers, before the one furthest behind is cut off."""
