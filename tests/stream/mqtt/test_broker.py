"""Addresses, passwords and TLS, against a real Mosquitto."""

import asyncio
import os
import subprocess
from pathlib import Path

import pytest

from motivic_stream.errors import MotivicError
from motivic_stream.mqtt.broker import Broker
from motivic_stream.mqtt.connection import check
from motivic_stream.mqtt.settings import MqttSettings
from tests.conftest import require
from tests.pianist import tune, write_midi
from tests.servers import Mosquitto, Subscriber

PASSWORD = "sesame #1 ü"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("hub", "mqtt://hub:1883"),
        (" hub:12 ", "mqtt://hub:12"),
        ("MQTTS://ann@hub/", "mqtts://hub:8883"),
        ("mqtt://[::1]:5", "mqtt://[::1]:5"),
    ],
)
def test_addresses_as_people_type_them(typed, meant):
    assert str(Broker.parse(typed)) == meant


@pytest.mark.parametrize("url", ["", "http://hub:80", "hub:x", "hub:0", "hub:99999", "a..b", "[x"])
def test_a_bad_address_is_named(url):
    with pytest.raises(MotivicError, match="not a broker's address"):
        Broker.parse(url)


@pytest.mark.parametrize("url", ["mqtt://ann:sesame@hub", "ann:sesame/@hub", "x://ann:sesame@"])
def test_a_password_in_an_address_is_refused_unseen(url):
    with pytest.raises(MotivicError, match="MOTIVIC_MQTT_PASSWORD") as error:
        Broker.parse(url)
    assert "sesame" not in str(error.value)


@pytest.fixture
def guarded(tmp_path):
    """A broker that wants TLS, and Ann's password."""
    require("mosquitto_passwd", "mosquitto")
    require("openssl", "openssl")
    certificate = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out ca.pem -subj /CN=test"
    for command in (
        ["openssl", *certificate.split(), "-addext", "subjectAltName=IP:127.0.0.1"],
        ["mosquitto_passwd", "-b", "-c", "passwords", "ann", PASSWORD],
    ):
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    files = {"password_file": "passwords", "certfile": "ca.pem", "keyfile": "key.pem"}
    with Mosquitto(tmp_path, "\n".join(f"{k} {tmp_path / v}" for k, v in files.items())) as server:
        yield server


@pytest.fixture
def replay(motivic, guarded, tmp_path):
    def start(settings, host="127.0.0.1", **env):
        config, url = tmp_path / "motivic.toml", f"mqtts://{host}:{guarded.port}"
        config.write_text(f"[mqtt]\nbroker = '{url}'\n{settings}")
        piece = write_midi(tmp_path / "piece.mid", tune())
        env = os.environ | {f"MOTIVIC_MQTT_{name.upper()}": value for name, value in env.items()}
        return motivic("replay", piece, "--speed", "inf", "--verbose", "--config", config, env=env)

    return start


@pytest.mark.parametrize("from_file", [False, True])
def test_a_password_is_used_and_never_shown(replay, guarded, tmp_path, from_file):
    with Subscriber(guarded.port, "#", ("ann", PASSWORD), tmp_path / "ca.pem") as subscriber:
        if from_file:
            (tmp_path / "secret").write_bytes(f"\ufeff{PASSWORD}\r\n".encode())
            process = replay("ca_file = 'ca.pem'\nusername = 'ann'\npassword_file = 'secret'")
        else:
            process = replay("ca_file = 'ca.pem'", username="ann", password=PASSWORD)
        assert process.finish() == 0
        subscriber.wait("summary")
    assert "sesame" not in process.out + process.err + str([m.payload for m in subscriber.messages])


@pytest.mark.parametrize(
    ("settings", "host", "password", "cause"),
    [
        ("ca_file = 'ca.pem'", "127.0.0.1", "sesame", "check the user name and password"),
        ("", "127.0.0.1", PASSWORD, "cannot trust"),
        ("ca_file = 'ca.pem'", "localhost", PASSWORD, "Hostname mismatch"),
        ("ca_file = 'absent.pem'", "127.0.0.1", PASSWORD, "absent.pem"),
    ],
)
def test_a_wrong_password_or_certificate_is_one_line(replay, settings, host, password, cause):
    process = replay(settings, host, username="ann", password=password)
    assert process.finish() == 1
    (line,) = process.err.splitlines()
    assert cause in line
    assert "sesame" not in line


def test_a_home_made_authority_is_trusted(tmp_path):
    """It states no key usage, and its server's certificate has no extensions."""
    require("mosquitto", "mosquitto")
    require("openssl", "openssl")
    for command in (
        "req -x509 -newkey rsa:2048 -nodes -keyout ca.key -out ca.crt -subj /CN=home",
        "req -newkey rsa:2048 -nodes -keyout hub.key -out hub.csr -subj /CN=localhost",
        "x509 -req -in hub.csr -CA ca.crt -CAkey ca.key -CAcreateserial -out hub.crt",
    ):
        subprocess.run(["openssl", *command.split()], cwd=tmp_path, check=True, capture_output=True)
    settings = f"allow_anonymous true\ncertfile {tmp_path}/hub.crt\nkeyfile {tmp_path}/hub.key"
    with Mosquitto(tmp_path, settings) as server:
        url = f"mqtts://localhost:{server.port}"
        asyncio.run(check(Broker.parse(url, MqttSettings(ca_file=tmp_path / "ca.crt"))))


def test_the_shipped_mosquitto_config_runs(mosquitto):
    mosquitto.kill()
    shipped = (Path(__file__).parents[3] / "configs" / "mosquitto.conf").read_text()
    mosquitto.config.write_text(shipped.replace("listener 1883", f"listener {mosquitto.port}"))
    with Subscriber(mosquitto.start().port) as subscriber:
        subscriber.client.publish("motivic/a/status", "online")
        assert subscriber.wait("status") == "online"
