"""The `[mqtt]`, `[embedded]` and `[home_assistant]` tables, apart so that they load quickly."""

from pathlib import Path
from typing import Annotated

from msgspec import Meta

from motivic.settings import Settings
from motivic_stream.mqtt.origins import parse_origin

MQTT_PORT, WEBSOCKET_PORT = 1883, 9001

type Port = Annotated[int, Meta(ge=0, le=65535)]


class MqttSettings(Settings, frozen=True):
    broker: str | None = None
    """`mqtt://HOST:PORT`, `mqtts://`, `ws://` or `wss://`; with none, the embedded broker."""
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
    port: Port = MQTT_PORT
    """0 takes any free port."""
    websocket: Port | bool = True
    """Whether to serve MQTT over WebSocket too, or the port to serve it on."""
    origins: tuple[str, ...] = ()
    """The web sites whose pages may use the WebSocket, besides this machine's own."""
    max_backlog: Annotated[int, Meta(ge=1 << 16)] = 16 << 20
    """Bytes that may wait for subscribers, before the one furthest behind is cut off."""

    def __post_init__(self) -> None:
        for origin in self.origins:
            parse_origin(origin)

    @property
    def websocket_port(self) -> int | None:
        """Unless it is set, the usual one goes with MQTT's, so that a second broker leaves it."""
        if self.websocket is True:
            return WEBSOCKET_PORT if self.port == MQTT_PORT else 0
        return None if self.websocket is False else self.websocket


class HomeAssistantSettings(Settings, frozen=True):
    enabled: bool = False
    prefix: Annotated[str, Meta(pattern=r"\A[\w-]+(/[\w-]+)*\Z", max_length=255)] = "homeassistant"
    """The discovery prefix that Home Assistant listens to."""
    interval: Annotated[float, Meta(gt=0, le=3600)] = 10.0
    """The fewest seconds between two values of the tempo or of a level."""
