"""An instrument in another process, with a real JACK port. Ending it is an unplug."""

import json
import random
import subprocess
import sys
import time
from pathlib import Path

import mido

from motivic_stream.midi.binding import Client

TUNE = (60, 64, 67, 72, 71, 69, 65, 62)
LENGTHS = (2, 1, 1, 3, 1, 1, 1, 2)


def tune(times=3, beat=0.1, rest=0.7):
    """Timed messages: one phrase that keeps returning, with a different short one in between."""
    messages, t, rng = [], 0.0, random.Random(0)
    for turn in range(2 * times - 1):
        other = [(pitch, rng.randint(1, 2)) for pitch in rng.sample(range(73, 85), 3)]
        for pitch, beats in other if turn % 2 else zip(TUNE, LENGTHS, strict=True):
            messages.append((round(t, 3), [0x90, pitch, 80]))
            messages.append((round(t + 0.9 * beats * beat, 3), [0x80, pitch, 0]))
            t += beats * beat
        t += rest
    return messages


def write_midi(path, messages):
    """One tick is a millisecond."""
    track, now = mido.MidiTrack(), 0
    for t, message in sorted(messages, key=lambda timed: timed[0]):
        track.append(mido.Message.from_bytes(message, time=round(1000 * t) - now))
        now = round(1000 * t)
    mido.MidiFile(ticks_per_beat=500, tracks=[track]).save(path)
    return path


class Pianist:
    """Its port is called `<name>:<port>`."""

    def __init__(self, name="Piano", port="out", env=None):
        self._process = subprocess.Popen(
            [sys.executable, Path(__file__), name, port],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
            env=env,
        )
        self.wait()

    def start(self, messages):
        print(json.dumps(messages), file=self._process.stdin, flush=True)

    def wait(self):
        """When each message was sent, on the monotonic clock."""
        return json.loads(self._process.stdout.readline())

    def play(self, messages):
        self.start(messages)
        return self.wait()

    def strike(self, pitch):
        return self.play([(0, [0x90, pitch, 80]), (0.06, [0x80, pitch, 0])])[0]

    def replug(self):
        """Take the port away and bring it back at once, under the same name."""
        self.play("replug")

    def plug_into(self, port):
        """Send to another program's port, as a DAW does."""
        self.play({"into": port})

    def unplug(self):
        self._process.stdin.close()
        self._process.stdout.close()
        self._process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.unplug()


def _serve(name, port):
    out = Client("out", "jack", name)
    out.open_virtual(port)
    print("[]", flush=True)
    for order in map(json.loads, sys.stdin):
        start, sent = time.monotonic(), []
        if isinstance(order, list):
            for t, message in order:
                if (wait := start + t - time.monotonic()) > 0:
                    time.sleep(wait)
                sent.append(time.monotonic())
                out.send(message)
        else:
            out.delete()
            out = Client("out", "jack", name)
            if order == "replug":
                out.open_virtual(port)
            else:
                out.open(out.names().index(order["into"]), port)
                time.sleep(0.1)  # JACK makes the connection in a later cycle
        print(json.dumps(sent), flush=True)
    out.delete()


if __name__ == "__main__":
    _serve(*sys.argv[1:])
