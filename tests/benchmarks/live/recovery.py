"""Kills the broker and unplugs the port, again and again, during one performance."""

import random
import sys
import time
from itertools import islice

from tests.benchmarks.live import rig
from tests.pianist import Pianist
from tests.servers import Subscriber, wait_for


def next_stretch(music, seconds):
    """So much more of the piece, at a steady 50 messages a second."""
    return [(i / 50, message) for i, (_, message) in enumerate(islice(music, int(50 * seconds)))]


def seconds_to_a_note(subscriber):
    """From now."""
    start, seen = time.monotonic(), len(subscriber.messages)

    def notes():
        return [m for m in subscriber.messages[seen:] if m.topic.endswith("/note")]

    return wait_for(notes, "a note")[0].timestamp - start


def main():
    args = rig.arguments(__doc__, times=20)
    music, rng, waits = rig.music(args.file), random.Random(0), {"kills": [], "unplugs": []}
    with rig.servers() as broker, Subscriber(broker.port) as subscriber:
        with rig.motivic("listen", "--broker", broker.url):
            for _ in range(args.times):
                with Pianist() as piano:
                    piano.start(next_stretch(music, 3.5))
                    waits["unplugs"].append(seconds_to_a_note(subscriber))
                    broker.kill()
                    time.sleep(rng.uniform(0.1, 1.2))
                    broker.start()
                    waits["kills"].append(seconds_to_a_note(subscriber))
                    piano.wait()
                time.sleep(rng.uniform(0, 0.5))
            with Pianist() as piano:
                piano.start(next_stretch(music, 3))
                waits["unplugs"][0] = seconds_to_a_note(subscriber)  # the first was no return
                piano.wait()
        subscriber.wait("summary")
    events = subscriber.events()
    numbers = [event["seq"] for event in events]
    for label, values in waits.items():
        median, worst = rig.percentile(values, 0.5), max(values)
        print(f"{len(values)} {label}: notes again after {median:.2f} s, at worst {worst:.2f} s")
    print(f"{len(events)} events heard, {len(numbers) - len(set(numbers))} of them twice")
    print(f"dropped: {subscriber.payloads('health')[-1]['dropped']}")
    if numbers != sorted(set(numbers)) or len({event["run"] for event in events}) != 1:
        sys.exit("events were repeated or out of order, or the analysis restarted")


if __name__ == "__main__":
    main()
