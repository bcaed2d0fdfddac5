"""Runs docs/examples against the real command."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import threading
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from pythonosc.osc_message import OscMessage

from motivic_stream import demo
from tests.pianist import write_midi
from tests.project.tools import ROOT, UdpReceiver, background, from_npm, play_once
from tests.servers import Subscriber, wait_for
from tests.stream.samples import played
from tests.stream.storage.test_rehearsals import marked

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


def test_the_wled_plugin_swells_towards_a_motives_last_note_and_ends_dark(replay, wled):
    env = os.environ | {"WLED_URL": f"http://127.0.0.1:{wled.server_port}", "no_proxy": "*"}
    assert replay("--plugin", EXAMPLES / "wled.py", env=env).finish() == 0
    assert {path for path, _ in wled.sent} == {"/json/state"}
    discovered, begun, completed = [state for _, state in wled.sent if "seg" in state][:3]
    assert discovered == completed == begun | {"tt": 0}
    assert begun["bri"] == 255 and 0 < begun["tt"] < 20
    assert wled.sent[-1][1] == {"on": False, "bri": 0, "tt": 5}


@pytest.mark.parametrize(("plugin", "variable"), [("wled.py", "WLED_URL"), ("dmx.py", "DMX_URL")])
def test_a_light_has_no_default_address(replay, monkeypatch, plugin, variable):
    monkeypatch.delenv(variable, raising=False)
    show = replay("--plugin", EXAMPLES / plugin)
    assert show.finish() == 1
    assert f"set {variable}" in show.err


def rgb(packet):
    """The first three channels of universe 1, in a packet of E1.31 or of Art-Net."""
    if packet.startswith(b"Art-Net\0\0\x50"):
        assert packet[14:16] == b"\1\0"
        return tuple(packet[18:21])
    assert (packet[4:13], packet[113:115], packet[125]) == (b"ASC-E1.17", b"\0\1", 0)
    return tuple(packet[126:129])


@pytest.mark.parametrize("protocol", ["sacn", "artnet"])
def test_the_dmx_light_is_dark_when_the_music_or_motivic_stops(
    protocol, motivic, mosquitto, tmp_path
):
    def d_major(t):
        keys = [(t, [0x90, pitch, 127]) for pitch in (50, 62, 66, 69)]
        return keys + [(t + 0.4, [0x80, pitch, 0]) for _, (_, pitch, _) in keys]

    def wait_for_frame(test):
        wait_for(lambda: any(test(rgb(packet)) for packet in node.take()), "a frame")

    chords = [message for t in (0, 0.5, *range(5, 1000)) for message in d_major(t)]
    tune = write_midi(tmp_path / "tune.mid", chords)
    with UdpReceiver() as node:
        env = os.environ | {"DMX_URL": f"{protocol}://{node.target}"}
        plugin = "--plugin", EXAMPLES / "dmx.py"
        show = motivic("replay", tune, *plugin, "--broker", mosquitto.url, env=env)
        wait_for_frame(lambda colour: colour[0] == colour[1] > 100 and not colour[2])  # yellow
        wait_for_frame(lambda colour: not any(colour))
        wait_for_frame(lambda colour: max(colour) > 200)
        assert show.stop() == 0
        assert rgb(node.take()[-1]) == (0, 0, 0)
    assert "plugin" not in show.err


def manuals_rules(heading):
    page = (ROOT / "docs" / "cues.md").read_text()
    return re.search(rf"# {heading}\n.*?```toml\n(.*?)```", page, re.DOTALL)[1]


@pytest.fixture
def concert(motivic, mosquitto, tmp_path):
    """Plays the demo's piece, followed by its markers, with its first notes as a named motive."""
    piece = marked(tmp_path / "piece.mid", [b"12", b"Coda"])
    keys = [(t, message) for t, message in demo.messages() if message[0] == 0x90]
    opening = [(t, message) for t, message in keys if message[1] >= 60 and message[2]][:8]
    released = [(t + 0.1, [0x80, message[1], 0]) for t, message in opening]
    theme = write_midi(tmp_path / "fate.mid", opening + released)
    options = "--follow", piece, "--motive", theme, "--speed", 30, "--broker", mosquitto.url
    return lambda *more: motivic("replay", piece, *options, *more)


def test_the_manuals_rules_reach_qlab_and_resolume_side_by_side(concert, tmp_path):
    with UdpReceiver() as qlab, UdpReceiver() as resolume, UdpReceiver() as everything:
        text = manuals_rules("QLab").replace("127.0.0.1:53000", qlab.target)
        text += manuals_rules("Resolume").replace("127.0.0.1:7000", resolume.target)
        (config := tmp_path / "show.toml").write_text(text)
        play_once(concert("--config", config, "--osc", everything.target))
        cues, clips, defaults = (
            [(message.address, *message.params) for message in map(OscMessage, each.take())]
            for each in (qlab, resolume, everything)
        )
    assert set(cues) == {("/cue/5/start",), ("/cue/12/start",), ("/cue/Coda/start",)}
    opacities = [value for address, value in clips if address.endswith("/video/opacity")]
    assert 0.3 < max(opacities) <= 1 and opacities[-1] == 0
    assert {clip for clip in clips if not clip[0].endswith("/video/opacity")} >= {
        ("/composition/layers/2/clips/3/connect", 1),
        ("/composition/columns/1/connect", 1),
        ("/composition/columns/2/connect", 1),
    }
    addresses = {address for address, *_ in defaults}
    assert all(address.startswith("/motivic/piece/") for address in addresses)
    assert {address.removeprefix("/motivic/piece/") for address in addresses} >= {
        *("beat", "key", "chord", "section", "position", "ending", "presence"),
        *("motive/fate", "marker/Coda", "levels/loudness"),
    }


def test_the_flow_answers_every_event_in_node_red(concert, mosquitto, tmp_path):
    def heard():
        found = defaultdict(list)
        for message in list(show.messages):
            found[message.topic].append(message.payload.decode())
        return found

    def is_whole():
        return len(heard()) == 9 and heard()["show/house"][-2:] == ["off", "on"]

    command = ["node", from_npm("node-red", "red.js"), "--userDir", tmp_path]
    flow = (EXAMPLES / "node-red-flow.json").read_text()
    (tmp_path / "flows.json").write_text(flow.replace("1883", str(mosquitto.port)))
    settings = {"flowFile": "flows.json", "uiHost": "127.0.0.1", "telemetry": {"enabled": False}}
    settings |= {"httpAdminRoot": False, "httpNodeRoot": False}  # so it opens no port at all
    (tmp_path / "settings.js").write_text(f"module.exports = {json.dumps(settings)}")
    with (
        Subscriber(mosquitto.port, [("lights/#", 0), ("show/#", 0)]) as show,
        background(command, tmp_path / "log") as until,
    ):
        until(lambda said: "Connected to broker" in said)
        wait_for(lambda: is_whole() or play_once(concert()), "every topic")
        assert "[error]" not in until(bool)
    said = heard()
    colour = json.loads(said["lights/colour"][0])
    assert colour["hue"] == colour["id"] * 137 % 360 and 0 < colour["brightness"] <= 1
    assert set(said["show/flash"]) == {"0.5", "1"} and set(said["show/go"]) == {"12", "Coda"}
    assert set(said["show/mood"]) <= {"warm", "cool"} and "section 1" in said["show/scene"]
    assert {int(hue) for hue in said["show/hue"]} <= set(range(0, 360, 30))
    standby = json.loads(said["show/standby"][-1])
    assert standby["marker"] == "Coda" and 0 <= standby["seconds"] <= 5
    assert all(0 < pitch < 128 for pitch in json.loads(said["show/phrase"][0]))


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
