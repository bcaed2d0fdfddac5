"""What the tests of the docs and of the packages share."""

import shutil
import socket
import subprocess
import threading
from contextlib import contextmanager
from pathlib import Path
from queue import SimpleQueue

import pytest

from tests.servers import PATIENCE, wait_for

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


class UdpReceiver:
    """Stands for a show's device, on a free port of loopback. Its `target` is `HOST:PORT`."""

    def __enter__(self):
        self._socket, self._packets = socket.socket(type=socket.SOCK_DGRAM), SimpleQueue()
        self._socket.bind(("127.0.0.1", 0))
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 22)
        self.target = "{}:{}".format(*self._socket.getsockname())
        self._thread = threading.Thread(target=self._receive, daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *error):
        self._socket.sendto(b"", self._socket.getsockname())
        self._thread.join(PATIENCE)
        self._socket.close()

    def take(self):
        """All that was sent since the last call."""
        self._socket.sendto(b"so far", self._socket.getsockname())
        return list(iter(lambda: self._packets.get(timeout=PATIENCE), b"so far"))

    def _receive(self):
        while packet := self._socket.recv(65536):
            self._packets.put(packet)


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
