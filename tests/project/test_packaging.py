"""Installs Motivic outside the checkout, with only the dependencies that it declares."""

import re
import subprocess
import sys
import urllib.request
import zipfile

import pytest

from motivic_stream.midi.binding import PACKAGE
from tests.pianist import write_midi
from tests.project.tools import ROOT, background
from tests.servers import Subscriber, free_port
from tests.stream.samples import played


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--outdir", folder, ROOT)  # by way of the source archive
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    """One virtual environment for all, since the dependencies take long to install."""
    folder = tmp_path_factory.mktemp("venv")
    run(sys.executable, "-m", "venv", folder)
    return folder / "bin"


def install(programs, what):
    run(programs / "pip", "uninstall", "--yes", "motivic")
    run(programs / "pip", "install", "--no-compile", what)


def check_demo(programs, folder):
    """With the embedded broker, the demo publishes a motive and serves its page."""
    port = free_port()
    (folder / "free.toml").write_text(f"[embedded]\nport = {port}\n")
    command = [programs / "motivic", "demo", "--config", "free.toml"]
    with background(command, folder / "log", cwd=folder) as until:
        said = until(lambda said: "http://" in said and str(port) in said)
        with Subscriber(port) as subscriber:
            subscriber.wait("motive")
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(re.search(r"http://127\.0\.0\.1:\S+", said)[0]) as page:
            assert b"<canvas" in page.read()


def test_the_wheel_leaves_training_out(wheel):
    folders = {path.name for path in zipfile.Path(wheel).iterdir()}
    assert {name for name in folders if not name.endswith("-info")} == {"motivic", "motivic_stream"}


def test_the_demo_runs_from_a_wheel(programs, wheel, tmp_path):
    install(programs, wheel)
    check_demo(programs, tmp_path)


def test_the_demo_runs_from_a_git_url(programs, tmp_path):
    if not (ROOT / ".git").exists():
        pytest.skip("this is no git checkout")
    install(programs, f"git+{ROOT.as_uri()}")
    check_demo(programs, tmp_path)


def test_all_but_ports_works_without_rtmidi(programs, wheel, mosquitto, tmp_path):
    install(programs, wheel)
    run(programs / "pip", "uninstall", "--yes", PACKAGE)
    motivic, tune = programs / "motivic", write_midi(tmp_path / "tune.mid", played())
    profiles = [path.stem for path in ROOT.glob("configs/*.toml")]
    assert profiles
    for profile in profiles:
        assert run(motivic, "analyze", "--config", profile, tune, cwd=tmp_path)
    assert run(motivic, "patterns", tune)
    (tmp_path / "plugin.py").write_text("def on_event(event): print('plugin:', event.type)")
    extras = ["--plugin", "plugin.py", "--memory", "memory.json", "--record", "takes"]
    extras += ["--motive", tune, "--osc", f"127.0.0.1:{free_port()}", "--broker", mosquitto.url]
    assert "plugin: motive" in run(motivic, "replay", tune, "--speed=50", *extras, cwd=tmp_path)
    ports = subprocess.run([motivic, "ports"], capture_output=True, text=True)
    assert ports.returncode == 1
    assert ports.stderr.count("\n") == 1 and "`ports` extra" in ports.stderr
