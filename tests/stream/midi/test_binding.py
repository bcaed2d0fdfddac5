"""The binding of RtMidi, on real JACK ports."""

import subprocess
import sys
from contextlib import closing

import pytest

from motivic_stream.midi.system import MidiSystem
from tests.pianist import Pianist
from tests.servers import PATIENCE, wait_for

REOPEN = """
import sys, time
from motivic_stream.midi.system import MidiSystem
sys.setswitchinterval(1)
system = MidiSystem("in", "jack")
for _ in range(20):
    heard = []
    system.open("Piano:out")
    system.listen(lambda message, delta: heard.append(message))
    while not heard:
        time.sleep(0.001)
    sum(range(1_000_000))  # keeps the interpreter's lock, so that the driver's thread waits for it
    system.close_port()
system.close()
"""
SLOW_CALLBACK = """
import threading, time
from motivic_stream.midi.system import MidiSystem
began, ended = threading.Event(), threading.Event()
def receive(message, delta):
    began.set()
    time.sleep(0.1)
    ended.set()
system = MidiSystem("in", "jack")
system.open("Piano:out")
system.listen(receive)
began.wait()
system.close_port()
assert ended.is_set()
system.close()
"""


def test_a_port_with_a_foreign_name_is_listed_and_heard(jack):
    heard, name = [], "Flügel ピアノ"
    with Pianist(name) as piano, closing(MidiSystem("in", "jack")) as system:
        assert system.names() == [f"{name}:out"]
        system.open(f"{name}:out")
        system.listen(lambda message, delta: heard.append(message))
        wait_for(lambda: piano.strike(60) and [0x90, 60, 80] in heard, "a note")
        assert system.is_open()


@pytest.mark.parametrize("script", [REOPEN, SLOW_CALLBACK], ids=["reopened", "slow callback"])
def test_closing_a_port_in_a_flood_neither_hangs_nor_crashes(jack, script):
    command = [sys.executable, "-c", script]
    with Pianist() as piano, subprocess.Popen(command) as listener:
        flood = [(i / 2000, [0xF8]) for i in range(500)]
        try:
            wait_for(lambda: piano.play(flood) and listener.poll() is not None, timeout=PATIENCE)
        finally:
            listener.kill()
    assert listener.returncode == 0
