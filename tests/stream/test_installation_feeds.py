"""Named motives, memory, recording, OSC and plugins, through the real command."""

import json
import os
import signal
import socket
import subprocess
import sys

import psutil
import pytest
from pythonosc.osc_message import OscMessage

from motivic_stream.midi.files import read_midi
from motivic_stream.storage import memory_file as memory
from tests.pianist import write_midi
from tests.servers import PATIENCE, wait_for
from tests.stream.samples import played
from tests.stream.test_schemas import validators


@pytest.fixture
def replay(motivic, mosquitto, tmp_path):
    def start(messages, *args, speed=50, **options):
        file = write_midi(tmp_path / "piano.mid", messages)
        return motivic(
            "replay", file, "--speed", speed, "--broker", mosquitto.url, *args, **options
        )

    return start


def completed(subscriber, runs=1):
    wait_for(lambda: len(subscriber.payloads("summary")) == runs, "the summary")
    last = subscriber.payloads("summary")[-1]["run"]
    motives = subscriber.payloads("motive")
    return [m for m in motives if m["run"] == last and m["phase"] == "completed"]


def test_a_named_motive_is_known_at_once_in_another_key_and_tempo(replay, subscriber, tmp_path):
    theme = write_midi(tmp_path / "theme.mid", played([0]))
    slower = [(1.5 * t, message) for t, message in played([3])]
    with socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        udp.settimeout(PATIENCE)
        osc = f"127.0.0.1:{udp.getsockname()[1]}"
        assert replay(slower, "--motive", f"call={theme}", "--osc", osc).finish() == 0
        while (cue := OscMessage(udp.recv(1024))).address != "/motivic/piano/motive":
            pass
    [motive] = completed(subscriber)
    assert (motive["id"], motive["name"], motive["variation"]["transposition"]) == (1, "call", 3)
    assert cue.params[:4] == [1, 0, 1, 1] and 0 < cue.params[6] < 3


def test_a_motive_keeps_its_id_through_a_kill(replay, subscriber, tmp_path):
    file = tmp_path / "memory.json"
    show = replay([*played(), (10_000, b"\x90\x3c\x01")], "--memory", file)
    known = wait_for(
        lambda: file.exists() and getattr(memory.read(file).get("piano"), "motives", 0)
    )
    show.kill()
    show.wait()
    assert replay(played([2]), "--memory", file).finish() == 0
    assert [motive["id"] for motive in completed(subscriber)] == [known[0].id]


def test_a_recording_survives_a_kill_and_gives_the_same_events(replay, motivic, tmp_path):
    takes = tmp_path / "takes"
    show = replay([*played(), (10_000, b"\x90\x3c\x01")], "--record", takes)
    wait_for(lambda: [path for path in takes.glob("*") if path.stat().st_size > 26])
    [take] = takes.iterdir()
    wait_for(lambda: len(read_midi(take)) == len(played()))
    show.kill()

    def analysis(file):
        run = motivic("analyze", "--format", "jsonl", file)
        assert run.finish() == 0
        return [json.loads(line) | {"run": "", "source": ""} for line in run.out.splitlines()]

    assert analysis(take) == analysis(write_midi(tmp_path / "played.mid", played()))


def test_bad_plugins_harm_neither_the_events_nor_a_good_plugin(replay, subscriber, tmp_path):
    bodies = {"good": "print('seq', event.seq)", "spins": "while True: pass"}
    bodies |= {"raises": "1 / 0", "crashes": "__import__('os')._exit(9)"}
    for name, body in bodies.items():
        (tmp_path / f"{name}.py").write_text(f"async def on_event(event):\n {body}\n")
    show = replay(played(), "--quiet", *(f"--plugin={tmp_path / name}.py" for name in bodies))
    assert show.finish() == 0
    every = list(range(subscriber.wait("summary")["seq"] + 1))
    assert [event["seq"] for event in subscriber.events()] == every
    assert [int(line[4:]) for line in show.out.splitlines() if line.startswith("seq ")] == every
    assert all(f"{name}.py" in show.err for name in ("spins", "raises", "crashes"))
    assert len(show.err.splitlines()) < 15


def test_a_plugin_does_not_run_the_launching_script_again(mosquitto, tmp_path):
    (tmp_path / "launch.py").write_text("from motivic_stream.cli import main\nprint('up')\nmain()")
    (tmp_path / "last.py").write_text("def on_event(e): e.type == 'summary' and print('down')")
    command = [sys.executable, "-u", "launch.py", "demo", "--speed=inf", "--plugin=last.py"]
    command += ["--quiet", "--monitor=0", "--broker", mosquitto.url]
    assert subprocess.check_output(command, cwd=tmp_path).split() == [b"up", b"down"]


@pytest.mark.parametrize("ending", ["Ctrl-C", "kill"])
def test_no_plugin_outlives_the_show(replay, subscriber, tmp_path, ending):
    def alive(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    (plugin := tmp_path / "sleeps.py").write_text("import time\ndef on_event(e): time.sleep(999)")
    show = replay(played([0] * 99), "--plugin", plugin, speed=1, start_new_session=True)
    subscriber.wait("note")
    children = psutil.Process(show.pid).children()
    assert children
    if ending == "kill":
        show.kill()
    else:
        os.killpg(show.pid, signal.SIGINT)
    assert show.finish() == (-signal.SIGKILL if ending == "kill" else 0)
    wait_for(lambda: not any(map(alive, children)), "the plugin to end")


def test_all_that_is_published_fits_its_schema(replay, subscriber):
    show = replay([*played(), (10_000, b"\x90\x3c\x01")])
    subscriber.wait("motive")
    subscriber.client.publish("motivic/piano/request/reset", '{"transaction": 1}')
    for kind in ("response/reset", "health", "forgotten"):
        subscriber.wait(kind)
    assert show.stop() == 0
    subscriber.wait("summary")
    kinds = {message.topic.split("/", 2)[2] for message in subscriber.messages} - {"status"}
    assert kinds >= {"catalog", "input", "boundary", "silence", "levels", "deltas"}
    for kind in kinds:
        for validator in validators(kind.replace("/", "_")):
            for payload in subscriber.payloads(kind):
                validator.validate(payload)
