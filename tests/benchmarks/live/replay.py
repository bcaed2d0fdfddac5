"""CPU per note of `replay` at full speed, with each broker and one subscriber, beside `analyze`."""

import os
import re
import subprocess
from itertools import islice

from tests.benchmarks.live import rig
from tests.pianist import write_midi
from tests.servers import MOTIVIC, Subscriber, free_port


def cpu_of(*args, subscribe=False):
    """Seconds of CPU, and the events heard."""
    command = [*MOTIVIC, *map(str, args)]
    process = subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    )
    if not subscribe:
        return sum(os.wait4(process.pid, 0)[2][:2]), None
    with Subscriber(int(re.search(r":(\d+)$", process.stderr.readline())[1])) as subscriber:
        usage = os.wait4(process.pid, 0)[2]
        subscriber.wait("status", lambda status: status == "offline")
    return sum(usage[:2]), subscriber.events()


def main():
    args = rig.arguments(__doc__, messages=50_000)
    played = list(islice(rig.music(args.file), args.messages))
    notes = sum(rig.is_note(message) for _, message in played)
    with rig.servers(jack=False) as broker:
        # A rest of one second at this speed lets the subscriber in before the first note.
        speed, folder = 10_000, broker.config.parent
        path = write_midi(folder / "piece.mid", [(t + speed, m) for t, m in played])
        (folder / "own.toml").write_text(f"embedded.port = {free_port()}")
        replay = "replay", path, "--speed", speed
        cpu, _ = cpu_of("analyze", "--format", "jsonl", path)
        print(f"analyze: {1e6 * cpu / notes:.0f} us a note")
        for label, *options in (
            ("Mosquitto", "--broker", broker.url),
            ("the embedded broker", "--config", folder / "own.toml"),
        ):
            cpu, events = cpu_of(*replay, *options, subscribe=True)
            print(
                f"replay to {label}: {1e6 * cpu / notes:.0f} us a note, "
                f"{len(events)} events, {events[-1]['seq'] + 1 - len(events)} lost"
            )


if __name__ == "__main__":
    main()
