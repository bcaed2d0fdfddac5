"""The message rate that `listen` sustains from JACK to a subscriber, in MIDI cables' worth.

The piece's messages are evenly spaced. A key may then repeat within a millisecond, so double
triggers are let through. The rate is sustained if nothing is lost and no backlog builds up.
"""

import time
from contextlib import suppress
from itertools import islice

from tests.benchmarks.live import rig
from tests.pianist import Pianist
from tests.servers import Subscriber, wait_for


def measure(broker, piano, args, cables):
    rate = cables * rig.CABLE_RATE
    messages = islice(rig.music(args.file), int(rate * args.seconds))
    played = [(i / rate, message) for i, (_, message) in enumerate(messages)]
    listen = rig.motivic("listen", "--broker", broker.url, config="notes.double_trigger = 0")
    with Subscriber(broker.port) as subscriber:
        with listen as process:
            rig.wait_until_heard(subscriber, piano)
            time.sleep(0.5)
            before, cpu = len(subscriber.payloads("note")), rig.cpu_seconds(process)
            sent = piano.play(played)
            time.sleep(1.5)
            cpu = rig.cpu_seconds(process) - cpu
        with suppress(TimeoutError):
            wait_for(lambda: subscriber.messages[-1].payload == b"offline", timeout=10)
    notes = [m for m in subscriber.messages if m.topic.endswith("/note")][before:]
    lost = sum(rig.is_note(message) for _, message in played) - len(notes)
    events = subscriber.events()
    print(
        f"{cables} cables ({len(sent) / (sent[-1] - sent[0]):.0f} messages a second): "
        f"{lost} notes and {events[-1]['seq'] + 1 - len(events)} events lost, "
        f"last note {1000 * (notes[-1].timestamp - sent[-1]):.0f} ms after the end, "
        f"{100 * cpu / args.seconds:.0f}% of a core"
    )


def main():
    args = rig.arguments(__doc__, seconds=10.0)
    with rig.servers() as broker, Pianist() as piano:
        for cables in (1, 3, 6, 9):
            measure(broker, piano, args, cables)


if __name__ == "__main__":
    main()
