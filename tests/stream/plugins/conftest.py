import multiprocessing
import textwrap

import pytest

from motivic_stream.plugins import plugin

PRELUDE = """\
import asyncio, os, sys, time
from motivic import commands, events
def keep(value):
    with open(__file__ + ".out", "a") as file:
        print(value, file=file)
"""


class Script:
    def __init__(self, path):
        self.path, self._out = path, path.with_suffix(".py.out")

    def __call__(self, code):
        self.path.write_text(PRELUDE + textwrap.dedent(code))
        self._out.touch()
        return str(self.path)

    @property
    def kept(self):
        return self._out.read_text().split()


@pytest.fixture
def script(tmp_path, monkeypatch):
    # A loaded machine may take long to start a process.
    for limit in ("LOADING_WAIT", "GRACE"):
        monkeypatch.setattr(plugin, limit, 60)
    yield Script(tmp_path / "listener.py")
    for child in multiprocessing.active_children():
        child.join(30)
    assert not multiprocessing.active_children()
