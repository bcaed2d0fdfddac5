"""Delay from a note's sending, through JACK and Mosquitto, to a subscriber, beside a bare relay's.

There is no chord window. The piece's notes are played one by one, 20 to 40 ms apart, and the two
programs take turns.
"""

import json
import random
import sys
import time
from itertools import islice

from tests.benchmarks.live import rig
from tests.pianist import Pianist
from tests.servers import Subscriber

ROUNDS = 3


def one_by_one(messages, count):
    rng, t, played = random.Random(0), 0.0, []
    for _, (status, pitch, velocity) in islice((m for m in messages if rig.is_note(m[1])), count):
        played += [(t, [status, pitch, velocity]), (t + 0.012, [status, pitch, 0])]
        t += rng.uniform(0.02, 0.04)
    return played


def measure(subscriber, piano, played):
    rig.wait_until_heard(subscriber, piano)
    time.sleep(0.3)
    subscriber.messages.clear()
    sent = piano.play(played)[::2]
    time.sleep(0.3)
    heard = [message for message in subscriber.messages if message.topic.endswith("/note")]
    if [json.loads(m.payload)["pitch"] for m in heard] != [m[1] for _, m in played[::2]]:
        sys.exit(f"sent {len(sent)} notes, and heard {len(heard)} or others")
    return [1000 * (message.timestamp - t) for message, t in zip(heard, sent, strict=True)]


def main():
    args = rig.arguments(__doc__, notes=400)
    music, delays = rig.music(args.file), {"relay": [], "motivic": []}
    config = "lines.chord_window = 0\nnotes.double_trigger = 0"
    with rig.servers() as broker, Subscriber(broker.port) as subscriber, Pianist() as piano:
        for _ in range(ROUNDS):
            played = one_by_one(music, args.notes)
            with rig.running(sys.executable, "-m", f"{__package__}.relay", broker.port):
                delays["relay"] += measure(subscriber, piano, played)
            with rig.motivic("listen", "--broker", broker.url, config=config):
                delays["motivic"] += measure(subscriber, piano, played)
    for label, share in (("median", 0.5), ("99th percentile", 0.99)):
        bare, ours = (rig.percentile(values, share) for values in delays.values())
        print(f"{label:16} relay {bare:.2f} ms, motivic {ours:.2f} ms, ratio {ours / bare:.2f}")


if __name__ == "__main__":
    main()
