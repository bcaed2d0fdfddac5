"""Fixtures for real servers. A missing server skips its tests, which in CI is a failure."""

import os
import subprocess
from contextlib import ExitStack, suppress
from importlib.util import find_spec

import pytest

from motivic_stream.midi.binding import PACKAGE
from tests.servers import MOTIVIC, PATIENCE, Jack, Mosquitto, Subscriber, find_program, wait_for


def _fail_if_skipped_in_ci(report):
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("CI") == "true":
        report.outcome, report.longrepr = "failed", f"nothing may skip in CI: {report.longrepr[2]}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_if_skipped_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_if_skipped_in_ci((yield))


def require(program, package):
    if not find_program(program):
        pytest.skip(f"{program} is not installed (Debian's package is {package})")


@pytest.fixture(autouse=True)
def no_credentials_from_outside(monkeypatch):
    monkeypatch.delenv("MOTIVIC_MQTT_USERNAME", raising=False)
    monkeypatch.delenv("MOTIVIC_MQTT_PASSWORD", raising=False)


@pytest.fixture
def mosquitto(tmp_path):
    """A running broker: `.url`, `.port`, `.kill()` and `.start()`."""
    require("mosquitto", "mosquitto")
    with Mosquitto(tmp_path) as server:
        yield server


@pytest.fixture
def subscriber(mosquitto):
    """An independent client that hears `motivic/#` on `mosquitto`."""
    with Subscriber(mosquitto.port) as client:
        yield client


@pytest.fixture(scope="session")
def jack():
    """A running JACK server, which this process and its children use."""
    require("jackd", "jackd2")
    if not find_spec("supriya_midi"):
        pytest.skip(f"{PACKAGE} is not installed (it is in the `ports` extra)")
    with Jack() as server, pytest.MonkeyPatch.context() as patch:
        for name, value in server.env.items():
            patch.setenv(name, value)
        yield server


class Running(subprocess.Popen):
    """The `motivic` command in the background, with its output in files."""

    def __init__(self, args, stem, **options):
        self._out, self._err = stem.with_suffix(".out"), stem.with_suffix(".err")
        with self._out.open("w") as out, self._err.open("w") as err:
            super().__init__([*MOTIVIC, *map(str, args)], stdout=out, stderr=err, **options)

    @property
    def out(self):
        return self._out.read_text()

    @property
    def err(self):
        return self._err.read_text()

    def wait_to_log(self, text):
        wait_for(lambda: text in self.err or self.poll() is not None, repr(text))
        assert text in self.err

    def finish(self):
        """Wait for the end, and return the exit status."""
        status = self.wait(2 * PATIENCE)
        assert "Traceback" not in self.err, self.err
        return status

    def stop(self):
        self.terminate()
        return self.finish()

    def end(self):
        """Gently if possible: JACK stalls for seconds when one of its clients is killed."""
        self.terminate()
        with suppress(subprocess.TimeoutExpired):
            self.wait(15)
        self.kill()


@pytest.fixture
def motivic(tmp_path):
    """Starts the command: `motivic("replay", path)` is a `Running`, which ends with the test."""
    started = []

    def start(*args, **options):
        started.append(Running(args, tmp_path / f"motivic-{len(started)}", **options))
        stack.enter_context(started[-1])
        stack.callback(started[-1].end)
        return started[-1]

    with ExitStack() as stack:
        yield start
