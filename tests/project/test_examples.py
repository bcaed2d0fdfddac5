"""Runs docs/examples against the real command."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.pianist import write_midi
from tests.project.tools import ROOT, background, from_npm, play_once
from tests.servers import Subscriber, wait_for
from tests.stream.samples import played

EXAMPLES = ROOT / "docs" / "examples"


@pytest.fixture
def replay(motivic, mosquitto, tmp_path):
    tune = write_midi(tmp_path / "tune.mid", played())
    return lambda *args, **options: motivic(
        "replay", tune, "--speed", 50, "--broker", mosquitto.url, *args, **options
    )


@pytest.fixture
def wled():
    """A mock light on loopback, which keeps the states that it is sent."""

    class Light(BaseHTTPRequestHandler):
        def do_POST(self):
            state = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.sent.append((self.path, state))
            self.send_response(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Light) as server:
        server.sent = []
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_the_subscriber_prints_phrases_and_motives(replay, mosquitto, tmp_path):
    command = [sys.executable, EXAMPLES / "subscriber.py", mosquitto.url]
    with background(command, tmp_path / "log") as until:
        said = until(lambda said: "discovered" in said or play_once(replay()))
    assert "new phrase" in said


def test_the_wled_plugin_swells_towards_a_motives_last_note(replay, wled):
    env = os.environ | {"WLED_URL": f"http://127.0.0.1:{wled.server_port}", "no_proxy": "*"}
    assert replay("--plugin", EXAMPLES / "wled.py", env=env).finish() == 0
    assert {path for path, _ in wled.sent} == {"/json/state"}
    discovered, begun, completed = [state for _, state in wled.sent if "seg" in state][:3]
    assert discovered == completed == begun | {"tt": 0}
    assert begun["bri"] == 255 and 0 < begun["tt"] < 20


def test_the_wled_plugin_has_no_default_address(replay, monkeypatch):
    monkeypatch.delenv("WLED_URL", raising=False)
    show = replay("--plugin", EXAMPLES / "wled.py")
    assert show.finish() == 1
    assert "set WLED_URL" in show.err


def test_the_flow_publishes_colours_in_node_red(replay, mosquitto, tmp_path):
    command = ["node", from_npm("node-red", "red.js"), "--userDir", tmp_path]
    flow = (EXAMPLES / "node-red-flow.json").read_text()
    (tmp_path / "flows.json").write_text(flow.replace("1883", str(mosquitto.port)))
    settings = {"flowFile": "flows.json", "uiHost": "127.0.0.1", "telemetry": {"enabled": False}}
    settings |= {"httpAdminRoot": False, "httpNodeRoot": False}  # so it opens no port at all
    (tmp_path / "settings.js").write_text(f"module.exports = {json.dumps(settings)}")
    with (
        Subscriber(mosquitto.port, "lights/#") as lights,
        background(command, tmp_path / "log") as until,
    ):
        until(lambda said: "Connected to broker" in said)
        wait_for(lambda: lights.messages or play_once(replay()), "a colour")
    colour = json.loads(lights.messages[0].payload)
    assert colour["hue"] == colour["id"] * 137 % 360 and 0 < colour["brightness"] <= 1


def test_systemd_accepts_the_unit(tmp_path):
    if not shutil.which("systemd-analyze"):
        pytest.skip("systemd-analyze is not installed (Debian's package is systemd)")
    unit = (EXAMPLES / "motivic.service").read_text()
    (tmp_path / "motivic.service").write_text(re.sub(r"(?<=ExecStart=)\S+", sys.executable, unit))
    command = ["systemd-analyze", "verify", tmp_path / "motivic.service"]
    checked = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "motivic.service" not in checked.stderr


def test_the_units_command_starts_and_stops(jack, mosquitto, subscriber, motivic, tmp_path):
    line = re.search(r"ExecStart=\S+ (.*)", (EXAMPLES / "motivic.service").read_text())[1]
    args = [arg.replace("%S", str(tmp_path)) for arg in shlex.split(line)]
    # A port that is not there, so that no instrument of this machine is opened.
    show = motivic(args[0], "no such instrument", *args[1:], "--broker", mosquitto.url)
    subscriber.wait("status", "online".__eq__, source="gallery")
    assert show.stop() == 0
    assert (tmp_path / "motivic" / "memory.json").exists()
