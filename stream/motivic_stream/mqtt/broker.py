"""Where a broker is, and how to be let in."""

import os
import ssl
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import quote, unquote, urlsplit

from motivic_stream.errors import MotivicError
from motivic_stream.mqtt.settings import MqttSettings

USERNAME_VARIABLE, PASSWORD_VARIABLE = "MOTIVIC_MQTT_USERNAME", "MOTIVIC_MQTT_PASSWORD"
DEFAULT_PORTS = {"mqtt": 1883, "mqtts": 8883, "ws": 80, "wss": 443}
DEFAULT_WEBSOCKET_PATH = "/mqtt"


@dataclass(frozen=True)
class Broker:
    """Prints as its URL, which never holds the password."""

    host: str
    port: int
    username: str | None = None
    password: str | None = field(default=None, repr=False)
    tls: ssl.SSLContext | None = None
    websocket_path: str | None = None
    """None for MQTT straight over TCP."""

    @classmethod
    def parse(cls, url: str, settings: MqttSettings | None = None) -> Self:
        """Read `mqtt[s]://[USER@]HOST[:PORT]` or `ws[s]://[USER@]HOST[:PORT][/PATH]`.

        The credentials come from the settings or the environment.
        """
        settings, url = settings or MqttSettings(), url.strip()
        if ":" in url.rpartition("@")[0].split("://", 1)[-1]:
            raise MotivicError(
                "a password in the broker's URL can be seen by others: "
                f"put it in {PASSWORD_VARIABLE}, or in the file that `mqtt.password_file` names"
            )
        try:
            parts = urlsplit(url if "://" in url else f"mqtt://{url}")
            port = DEFAULT_PORTS[parts.scheme] if parts.port is None else parts.port
            path = None
            if parts.scheme in ("ws", "wss"):
                path = quote(parts.path, safe="/%:") or DEFAULT_WEBSOCKET_PATH
            elif parts.scheme not in DEFAULT_PORTS or parts.path.strip("/"):
                raise ValueError
            if parts.query or not (port and parts.hostname and parts.hostname.encode("idna")):
                raise ValueError
        except KeyError, ValueError:
            raise MotivicError(
                f"{url!r} is not a broker's address: write mqtt://HOST:PORT, mqtts:// for TLS, "
                "or ws:// or wss:// for a WebSocket"
            ) from None
        secure = parts.scheme in ("mqtts", "wss")
        if not secure and (settings.ca_file or settings.cert_file):
            raise MotivicError(
                f"certificates are set, but {url} is not encrypted: write {parts.scheme}s://"
            )
        username, password = credentials(settings)
        username = unquote(parts.username or "") or username
        tls = _tls(settings) if secure else None
        return cls(parts.hostname, port, username, password, tls, path)

    @property
    def address(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    def __str__(self) -> str:
        scheme = ("ws" if self.websocket_path else "mqtt") + ("s" if self.tls else "")
        return f"{scheme}://{self.address}{self.websocket_path or ''}"


def credentials(settings: MqttSettings) -> tuple[str | None, str | None]:
    """The user name and the password. With a password alone, the user is `motivic`."""
    password = os.environ.get(PASSWORD_VARIABLE) or None
    if password is None and (path := settings.password_file):
        try:
            password = path.read_text("utf-8-sig").rstrip("\n")
        except OSError as error:
            raise MotivicError(f"cannot read the password in {path}: {error.strerror}") from None
        except UnicodeDecodeError:
            raise MotivicError(f"{path}: not UTF-8 text; save it again as UTF-8") from None
    username = os.environ.get(USERNAME_VARIABLE) or settings.username
    return username or ("motivic" if password else None), password


def _tls(settings: MqttSettings) -> ssl.SSLContext:
    """A context that checks both the certificate and the host's name."""
    path = settings.ca_file
    try:
        context = ssl.create_default_context(cafile=path)
        # This would refuse an authority made as Mosquitto's manual says.
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT
        if path := settings.cert_file:
            context.load_cert_chain(path, settings.key_file)
    except OSError as error:
        raise MotivicError(f"cannot load the certificate {path}: {error.strerror}") from None
    return context
