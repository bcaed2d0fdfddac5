"""Another process with a JACK input, `Synth:in`. With `thru`, `Thru:out` sends it all on."""

import queue
import select
import subprocess
import sys
from contextlib import contextmanager
from typing import NamedTuple

from motivic_stream.midi.binding import Client
from tests.project.tools import ROOT
from tests.servers import wait_for


class Heard(NamedTuple):
    when: float
    message: bytes


class Synthesizer:
    def __init__(self, log):
        self._log = log

    @property
    def heard(self):
        lines = [line.split() for line in self._log.read_text().split("\n")[1:-1]]
        return [Heard(float(when), bytes.fromhex(message)) for when, message in lines]

    @property
    def notes(self):
        """The note-ons and note-offs, in hexadecimal."""
        return [each.message.hex() for each in self.heard if each.message[0] < 0xA0]


@contextmanager
def synthesizer(log, thru=False):
    command = [sys.executable, "-m", __name__, *["thru"] * thru]
    with (
        log.open("w") as out,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=out, cwd=ROOT),
    ):
        wait_for(log.read_text, "the synthesizer")
        yield Synthesizer(log)


def _serve(thru):
    port, out = Client("in", "jack", "Synth"), Client("out", "jack", "Thru")
    heard, played = queue.SimpleQueue(), 0.0
    port.listen(lambda message, delta: heard.put((delta, message)))
    port.open_virtual("in")
    if thru:
        out.open_virtual("out")
    print("ready", flush=True)
    while not select.select([0], [], [], 0.002)[0]:
        while not heard.empty():
            delta, message = heard.get()
            played += delta
            if thru:
                out.send(message)
            print(played, bytes(message).hex(), flush=True)
    port.stop_listening()
    port.delete()
    out.delete()


if __name__ == "__main__":
    _serve(thru="thru" in sys.argv)
