"""How many of a show's motive and section cues its takes bring back, with the same id and name.

    python -m tests.benchmarks.review FILE... [-- OPTIONS OF REPLAY]

The files are played in a row, with pauses so long that each becomes a take.
"""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from motivic_stream.midi.files import read_midi
from motivic_stream.storage.growing_midi import GrowingMidi
from tests.servers import MOTIVIC, Mosquitto, Subscriber

SLOT = 3000.0123
"""Seconds from one file's start to the next's."""


def cues(said):
    kept = [event for event in said if event["type"] in ("motive", "section")]
    return Counter((e["type"], e["id"], e["name"], e.get("phase"), e["count"]) for e in kept)


def analyze(*args):
    lines = subprocess.check_output([*MOTIVIC, "analyze", "--format=jsonl", *args])
    return [json.loads(line) for line in lines.splitlines()]


def perform(files, options, folder):
    """Returns the live events."""
    show = GrowingMidi(folder / "show.mid", 0)
    for number, path in enumerate(files):
        for t, message in read_midi(Path(path)):
            show.add(number * SLOT + t, message)
    show.write()
    show.close()
    with Mosquitto(folder) as broker, Subscriber(broker.port) as subscriber:
        live = "--speed=inf", "--quiet", "--broker", broker.url, "--record", folder / "takes"
        subprocess.run([*MOTIVIC, "replay", show.path, *live, *options], check=True)
        subscriber.wait("summary")
        return subscriber.events()


def main(args):
    cut = args.index("--") if "--" in args else len(args)
    with tempfile.TemporaryDirectory() as name:
        live = perform(args[:cut], args[cut + 1 :], Path(name))
        for number, take in enumerate(sorted(Path(name, "takes").iterdir())):
            own = cues(event for event in live if event["t"] // SLOT == number)
            back, afresh = cues(analyze(take)), cues(analyze(take, "--afresh"))
            print(
                f"{Path(args[number]).stem}: {own.total()} cues, {(own & back).total()} back,"
                f" {(back - own).total()} added; afresh {(own & afresh).total()};"
                f" {take.stat().st_size // 1000} kB"
            )


if __name__ == "__main__":
    main(sys.argv[1:])
