"""What the live benchmarks share."""

import argparse
import os
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from functools import cache
from itertools import count
from pathlib import Path

import psutil

from motivic_stream import demo
from motivic_stream.midi.files import read_midi
from tests.servers import MOTIVIC, Jack, Mosquitto

CABLE_RATE = 1042


def arguments(description, **numbers):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("file", nargs="?", type=Path, help="a MIDI file (default: the demo)")
    for name, default in numbers.items():
        parser.add_argument(f"--{name}", type=type(default), default=default, help=f"({default})")
    return parser.parse_args()


@cache
def read(path):
    return [(t, list(m)) for t, m in (read_midi(path) if path else demo.messages()) if m[0] < 0xF0]


def music(path):
    """The piece's timed messages, over and over, in a new key each time."""
    piece = read(path)
    start, length = piece[0][0], piece[-1][0] - piece[0][0] + 1
    for turn in count():
        for t, message in piece:
            if message[0] < 0xA0:
                message = [message[0], (message[1] + 5 * turn % 7) % 128, message[2]]
            yield round(t - start + turn * length, 4), message


def is_note(message):
    return message[0] & 0xF0 == 0x90 and message[2] > 0


def percentile(values, share):
    return sorted(values)[min(len(values) - 1, int(share * len(values)))]


def cpu_seconds(process):
    return sum(psutil.Process(process.pid).cpu_times()[:2])


@contextmanager
def servers(*, jack=True):
    """Gives a running Mosquitto. Its folder is for scratch files."""
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        if jack:
            os.environ.update(stack.enter_context(Jack()).env)
        settings = "allow_anonymous true\nmax_queued_messages 100000"
        yield stack.enter_context(Mosquitto(folder, settings))


@contextmanager
def running(*command, **options):
    with subprocess.Popen([*map(str, command)], stdout=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def motivic(*args, config=""):
    """The command in the background. Its log is printed only if it fails."""
    with tempfile.TemporaryDirectory() as folder:
        path, log = Path(folder, "motivic.toml"), Path(folder, "log")
        path.write_text(f"input.backend = 'jack'\n{config}")
        with (
            log.open("w") as err,
            running(*MOTIVIC, *args, "--config", path, stderr=err) as process,
        ):
            yield process
        if process.returncode or "Traceback" in log.read_text():
            raise SystemExit(f"motivic failed ({process.returncode}):\n{log.read_text()}")


def wait_until_heard(subscriber, piano, source=None, pitch=108):
    """Strike a key until a note comes. Gives that note's arrival on the monotonic clock."""
    start = len(subscriber.messages)
    for _ in range(500):
        piano.strike(pitch)
        for message in subscriber.messages[start:]:
            if message.topic.endswith(f"{source or ''}/note"):
                return message.timestamp
    raise SystemExit("no note was heard")
