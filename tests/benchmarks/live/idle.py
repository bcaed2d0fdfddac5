"""Resident memory of `listen` with the embedded broker and a full window, and its CPU at rest.

JACK wakes a thread in each of its clients for every cycle, whatever the client does. So CPU is
given for a short cycle and for JACK's default one, and a bare relay's figure with it.
"""

import subprocess
import sys
import time
from itertools import islice
from pathlib import Path

import psutil

from tests.benchmarks.live import rig
from tests.pianist import Pianist
from tests.servers import Subscriber, answers, free_port, wait_for

SETTLE_SECONDS = 12


def share_of_a_core(process, seconds):
    """In percent. Linux counts a thread's time on a core in nanoseconds."""

    def used():
        tasks = Path(f"/proc/{process.pid}/task").glob("*/schedstat")
        return sum(int(task.read_text().split()[0]) for task in tasks) / 1e9

    before = used()
    time.sleep(seconds)
    return 100 * (used() - before) / seconds


def at_rest(name, process, seconds):
    for frames in (128, 1024):
        subprocess.run(["jack_bufsize", str(frames)], check=True, capture_output=True)
        time.sleep(1)
        share = share_of_a_core(process, seconds)
        print(f"{name} at rest, {frames} frames a cycle: {share:.2f}% of a core")


def memory_of(process):
    maps = psutil.Process(process.pid).memory_maps()
    whole = sum(each.rss for each in maps) / 1e6
    jack = sum(each.rss for each in maps if each.path.startswith("/dev/shm/jack")) / 1e6
    return f"{whole:.0f} MB resident, of which {jack:.0f} MB is the JACK server's shared memory"


def main():
    args = rig.arguments(__doc__, messages=40_000, seconds=20.0)
    messages = islice(rig.music(args.file), args.messages)
    played = [(i / rig.CABLE_RATE, message) for i, (_, message) in enumerate(messages)]
    port = free_port()
    config = f"embedded.port = {port}\nnotes.double_trigger = 0\nlines.chord_window = 0"
    with rig.servers() as broker, Pianist() as piano:
        with rig.motivic("listen", "--monitor", 0, config=config) as process:
            wait_for(lambda: answers(port))
            with Subscriber(port) as subscriber:
                rig.wait_until_heard(subscriber, piano)
                piano.play(played)
                time.sleep(SETTLE_SECONDS)
                print(f"after {len(subscriber.payloads('note'))} notes: {memory_of(process)}")
                at_rest("motivic", process, args.seconds)
        with rig.running(sys.executable, "-m", f"{__package__}.relay", broker.port) as process:
            time.sleep(2)
            at_rest("relay", process, args.seconds / 2)


if __name__ == "__main__":
    main()
