"""Closing the terminal, on a real pseudo-terminal."""

import json
import os
import signal
import subprocess
import sys
import time

import pytest

from motivic_stream.process.signals import ECHO_SECONDS
from motivic_stream.process.tasks import Loop
from tests.pianist import Pianist, tune
from tests.servers import MOTIVIC, PATIENCE, wait_for
from tests.stream.live.conftest import hear
from tests.stream.outputs.test_midi_cues import desk

IN_TERMINAL = "import os, sys; os.login_tty(0); os.execv(sys.argv[1], sys.argv[1:])"
PLUGIN = """
import pathlib, time
def on_event(event):
    print(event.type, flush=True)
    if event.type == "summary":
        pathlib.Path("ending").touch()
        while not pathlib.Path("go on").exists():
            time.sleep(0.01)
        pathlib.Path("ended").touch()
"""
LONG_CUE = '[midi_cues]\nlength = 60\nrules = [{on = "phrase", note = 0x24}]'


@pytest.mark.parametrize("shell_passes_it_on", [False, True])
def test_closing_the_terminal_loses_nothing(
    jack, mosquitto, subscriber, tmp_path, shell_passes_it_on
):
    (tmp_path / "plugin.py").write_text(PLUGIN)
    (tmp_path / "cue.toml").write_text(LONG_CUE)
    options = "Piano --backend jack --config cue.toml --midi-cues Desk --plugin plugin.py"
    options += f" --memory memory.json --record takes --broker {mosquitto.url}"
    command = [sys.executable, "-c", IN_TERMINAL, *MOTIVIC, "listen", *options.split()]
    window, terminal = os.openpty()
    with Pianist() as piano, desk(tmp_path / "heard") as heard:
        process = subprocess.Popen(command, stdin=terminal, cwd=tmp_path)
        os.close(terminal)
        try:
            hear(subscriber, piano, 90)
            piano.play(tune())
            subscriber.wait("motive")
            wait_for(lambda: heard()[-1].startswith("9024"), "the cue")
            os.close(window)
            wait_for((tmp_path / "ending").exists, "the plugin's last event")
            if shell_passes_it_on:
                time.sleep(2 * ECHO_SECONDS)
                os.killpg(process.pid, signal.SIGHUP)
            (tmp_path / "go on").touch()
            assert process.wait(PATIENCE) == 0
        finally:
            process.kill()
        wait_for(lambda: heard()[-1] == "802400", "the cue to go off")
    assert (tmp_path / "ended").exists()
    assert '"notes"' in json.dumps(json.loads((tmp_path / "memory.json").read_text()))
    assert list(tmp_path.glob("takes/*.mid"))


def test_under_nohup_it_plays_on(jack, motivic, mosquitto, subscriber):
    def nohup():
        signal.signal(signal.SIGHUP, signal.SIG_IGN)

    with Pianist() as piano:
        process = motivic("listen", "--backend=jack", "--broker", mosquitto.url, preexec_fn=nohup)
        hear(subscriber, piano, 60)
        process.send_signal(signal.SIGHUP)
        hear(subscriber, piano, 62)
        assert not subscriber.payloads("summary")
        assert process.stop() == 0


def test_timers_do_not_go_by_the_coarse_clock(monkeypatch):
    monkeypatch.setattr(time, "monotonic", lambda: 0.0)
    loop = Loop()
    assert time.perf_counter() <= loop.time() <= time.perf_counter()
    loop.close()
