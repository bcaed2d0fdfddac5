import re
from contextlib import ExitStack

import pytest

from tests.pianist import Pianist
from tests.servers import wait_for


@pytest.fixture
def plug_in(jack):
    """Starts instruments, which are unplugged when the test ends."""
    with ExitStack() as stack:
        yield lambda *args, **options: stack.enter_context(Pianist(*args, **options))


@pytest.fixture
def config(tmp_path):
    """Writes a configuration, and gives the options that use it."""

    def write(text):
        path = tmp_path / "motivic.toml"
        path.write_text(text)
        return "--config", path

    return write


def embedded_port(process):
    process.wait_to_log("to subscribe")
    return int(re.search(r"-p (\d+)", process.err)[1])


def wait_for_input(subscriber, connected, source=None):
    def latest():
        states = subscriber.payloads("input", source)
        return states and states[-1]["connected"] == connected and states[-1]

    return wait_for(latest, f"the input to be connected={connected}")


def hear(subscriber, piano, pitch, source=None):
    """Strike a key until it is heard, since JACK makes a connection a moment after it is asked."""

    def heard():
        piano.strike(pitch)
        return [note for note in subscriber.payloads("note", source) if note["pitch"] == pitch]

    return wait_for(heard, f"the note {pitch}")[0]
