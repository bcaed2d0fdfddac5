"""What the tests of the docs and of the packages share."""

import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.servers import wait_for

ROOT = Path(__file__).parents[2]


def from_npm(package, file):
    """A file of a globally installed npm package; without it, the test is skipped."""
    root = shutil.which("npm") and subprocess.check_output(["npm", "root", "-g"], text=True)
    if not root or not (path := Path(root.strip(), package, file)).exists():
        pytest.skip(f"{package} is not installed (npm install --global {package})")
    return path


def play_once(show):
    """For a listener that does not say when it has subscribed: play until it reacts."""
    assert show.finish() == 0, show.err


@contextmanager
def background(command, log, **options):
    """Runs a program, and yields a function that waits for a condition on what it has printed."""

    def until(condition):
        wait_for(lambda: condition(log.read_text()) or process.poll() is not None)
        assert condition(log.read_text()), log.read_text()
        return log.read_text()

    with log.open("w") as out:
        process = subprocess.Popen(command, stdout=out, stderr=out, **options)
    try:
        yield until
    finally:
        process.kill()
        process.wait()
