"""Addresses, passwords and TLS, against a real Mosquitto."""

import asyncio
import os
import signal
import subprocess
from pathlib import Path

import psutil
import pytest

from motivic_stream.errors import MotivicError
from motivic_stream.mqtt.broker import Broker
from motivic_stream.mqtt.connection import Refused, check, connect_once
from motivic_stream.mqtt.settings import MqttSettings
from tests.conftest import require
from tests.pianist import tune, write_midi
from tests.servers import Mosquitto, Subscriber, answers, free_port, until, wait_for

PASSWORD = "sesame #1 ü"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("hub", "mqtt://hub:1883"),
        (" hub:12 ", "mqtt://hub:12"),
        ("MQTTS://ann@hub/", "mqtts://hub:8883"),
        ("mqtt://[::1]:5", "mqtt://[::1]:5"),
        ("ws://hub", "ws://hub:80/mqtt"),
        ("ws://[::1]:9001/", "ws://[::1]:9001/"),
        ("WSS://ann@hub/my broker/é%2F", "wss://hub:443/my%20broker/%C3%A9%2F"),
    ],
)
def test_addresses_as_people_type_them(typed, meant):
    assert str(Broker.parse(typed)) == meant


@pytest.mark.parametrize(
    "url", ["", "http://hub:80", "hub:x", "hub:0", "hub:99999", "a..b", "[x", "hub/a", "ws://hub?a"]
)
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
    """A broker that wants TLS, and Ann's password, also on its `websocket_port`."""
    require("mosquitto_passwd", "mosquitto")
    require("openssl", "openssl")
    certificate = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out ca.pem -subj /CN=test"
    for command in (
        ["openssl", *certificate.split(), "-addext", "subjectAltName=IP:127.0.0.1"],
        ["mosquitto_passwd", "-b", "-c", "passwords", "ann", PASSWORD],
    ):
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    files = {"password_file": "passwords", "certfile": "ca.pem", "keyfile": "key.pem"}
    passwords, *tls = [f"{setting} {tmp_path / name}" for setting, name in files.items()]
    port = free_port()
    websocket = [f"listener {port} 127.0.0.1", "protocol websockets", "socket_domain ipv4"]
    with Mosquitto(tmp_path, "\n".join([passwords, *tls, *websocket, *tls])) as server:
        server.websocket_port = port
        wait_for(lambda: answers(port))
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


def test_a_large_payload_crosses_a_secure_websocket_whole(guarded, tmp_path, monkeypatch):
    monkeypatch.setenv("MOTIVIC_MQTT_PASSWORD", PASSWORD)
    url = f"wss://ann@127.0.0.1:{guarded.websocket_port}"
    payloads = [b"first", os.urandom(1 << 22), b"last"]

    async def work():
        with pytest.raises(Refused, match="cannot trust"):
            await check(Broker.parse(url))
        client = await connect_once(Broker.parse(url, MqttSettings(ca_file=tmp_path / "ca.pem")))
        guarded.process.send_signal(signal.SIGSTOP)  # so that the socket fills
        for payload in payloads:
            client.post("big", payload)
        await asyncio.sleep(0.1)
        guarded.process.send_signal(signal.SIGCONT)
        await until(lambda: len(subscriber.messages) == len(payloads))
        client.abort()

    with Subscriber(guarded.port, "big", ("ann", PASSWORD), tmp_path / "ca.pem") as subscriber:
        asyncio.run(work())
    assert [message.payload for message in subscriber.messages] == payloads


@pytest.fixture
def shipped(mosquitto):
    """Starts Mosquitto on configs/mosquitto.conf with free ports, and gives its WebSocket's."""

    def start(*edit):
        mosquitto.kill()
        port = free_port()
        text = (Path(__file__).parents[3] / "configs" / "mosquitto.conf").read_text()
        text = text.replace("listener 1883", f"listener {mosquitto.port}")
        text = text.replace("listener 9001", f"listener {port}")
        as_user = mosquitto.config.read_text().partition("\n")[0]
        mosquitto.config.write_text(f"{as_user}\n{text.replace(*edit) if edit else text}")
        mosquitto.start()
        wait_for(lambda: answers(port))
        return port

    return start


def test_the_shipped_mosquitto_is_on_loopback_and_lets_in_no_page(shipped, mosquitto):
    port = shipped()
    sockets = psutil.Process(mosquitto.process.pid).net_connections()
    assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}
    asyncio.run(check(Broker.parse(mosquitto.url)))
    for login in ((), ("sketch",), ("sketch", "guess")):
        with pytest.raises(Refused):
            asyncio.run(check(Broker("127.0.0.1", port, *login, websocket_path="/")))


def test_with_a_password_its_websocket_carries_a_replay(shipped, mosquitto, motivic, tmp_path):
    passwords = tmp_path / "passwords"
    subprocess.run(["mosquitto_passwd", "-b", "-c", passwords, "sketch", PASSWORD], check=True)
    port = shipped("# password_file /etc/mosquitto/sketch-passwords", f"password_file {passwords}")
    piece, url = write_midi(tmp_path / "piece.mid", tune()), f"ws://sketch@127.0.0.1:{port}"
    env = os.environ | {"MOTIVIC_MQTT_PASSWORD": PASSWORD}
    with Subscriber(mosquitto.port) as subscriber:
        assert motivic("replay", piece, "--speed", "inf", "--broker", url, env=env).finish() == 0
        subscriber.wait("status", "offline".__eq__)
    events = subscriber.events()
    assert [event["seq"] for event in events] == list(range(len(events)))
    assert events[-1]["type"] == "summary"
