"""Follows the manual's three walk-throughs, with a pianist on a JACK port."""

import re
import shlex
import subprocess

import pytest
from pythonosc.osc_message import OscMessage

from motivic_stream import demo
from tests.conftest import require
from tests.pianist import Pianist, write_midi
from tests.project.tools import ROOT, UdpReceiver
from tests.servers import wait_for
from tests.stream.plugins.synthesizer import synthesizer
from tests.stream.samples import played

OPENING = [(t, list(message)) for t, message in demo.messages() if t < 7.9]


def blocks(page, language):
    text = (ROOT / "docs" / f"{page}.md").read_text()
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def commands(page):
    return [shlex.split(block) for block in blocks(page, "sh")]


def addresses(receiver):
    return [OscMessage(packet).address for packet in receiver.take()]


@pytest.fixture
def run(jack, mosquitto, motivic, tmp_path):
    """Starts a command of the manual in the test's folder, with the test's own servers."""

    def start(command):
        _, verb, *args = command
        if verb != "analyze":
            args += ["--broker", mosquitto.url]
        if verb != "listen":
            return motivic(verb, *args, cwd=tmp_path)
        show = motivic(verb, *args, "--backend=jack", cwd=tmp_path)
        show.wait_to_log("listening to 'Piano")
        return show

    return start


def test_light_a_concert(run, tmp_path):
    record, mark, try_out, perform = commands("concert")
    with Pianist() as piano, UdpReceiver() as qlab:
        rehearsal = run(record)
        piano.play(OPENING)
        assert rehearsal.stop() == 0
        (take,) = (tmp_path / "takes").glob("piano-*.mid")
        take.rename(tmp_path / mark[2])
        assert run(mark).finish() == 0
        (config,) = blocks("concert", "toml")
        (tmp_path / "show.toml").write_text(config.replace("127.0.0.1:53000", qlab.target))

        assert run([*try_out, "--speed=inf"]).finish() == 0
        cues = addresses(qlab)
        assert cues[:2] == ["/cue/1/start", "/cue/2/start"]

        concert = run([*perform, "0"])
        piano.play(OPENING)
        wait_for(lambda: cues[-1] in addresses(qlab), "the last cue")
        assert concert.stop() == 0


def test_run_a_public_piano(run, mosquitto, subscriber, tmp_path):
    require("mosquitto_pub", "mosquitto-clients")
    listen, teach, watch = commands("public-piano")
    port, (config,) = ["-p", str(mosquitto.port)], blocks("public-piano", "toml")
    config = config.replace("monitor = true", "monitor = 0")
    with Pianist() as piano, UdpReceiver() as qlab:
        (tmp_path / "hall.toml").write_text(config.replace("127.0.0.1:53000", qlab.target))
        show = run(listen)
        piano.play([(t, list(message)) for t, message in played([0])])
        subscriber.wait("silence")
        assert addresses(qlab) == ["/cue/1/start"]

        subprocess.run([*teach, *port], check=True)
        assert wait_for(lambda: subscriber.payloads("response/teach"))[0]["ok"]
        piano.play([(t, list(message)) for t, message in played([5])])
        wait_for(lambda: "/cue/2/start" in addresses(qlab), "the secret tune's cue")
        assert "gallery/status online" in subprocess.getoutput(
            shlex.join([*watch, *port, "-C", "3"])
        )

        assert show.stop() == 0
        assert addresses(qlab) == ["/cue/3/start"]
    assert '"secret"' in (tmp_path / "memory.json").read_text()


def test_play_along(run, tmp_path):
    """The page's other two commands are those of the tests of answer.py and of MIDI clock."""
    live, on_a_file, *_ = commands("play-along")
    (tmp_path / "bass.py").write_text(*blocks("play-along", "python"))
    write_midi(tmp_path / "piece.mid", OPENING)
    trial = run(on_a_file)
    assert trial.finish() == 0
    assert {"G2", "C2"} <= set(re.findall(r"bass plays (\w+)", trial.err)) <= {"F2", "G2", "C2"}

    with Pianist() as piano, synthesizer(tmp_path / "heard") as synth:
        show = run(live)
        wait_for(lambda: synth.notes or not piano.play(OPENING), "the bass")
        assert show.stop() == 0
        assert 36 <= bytes.fromhex(synth.notes[0])[1] < 48
