"""Many pianists at once, in real time, through Mosquitto to one `listen --forwarded`.

Each plays a different stretch of the piece into a forwarder with its own connection: the code of
`motivic forward`, without the port.
"""

import asyncio
import json
import time
from itertools import dropwhile, takewhile

import psutil

from motivic_stream.mqtt.broker import Broker
from motivic_stream.mqtt.settings import MqttSettings
from motivic_stream.outputs.forwarder import Forwarder
from motivic_stream.state import Input
from tests.benchmarks.live import rig
from tests.servers import Subscriber, wait_for


async def play(broker, room, messages):
    """Gives the moment at which the room's clock began."""
    forwarder, made = Forwarder(room, Broker.parse(broker.url), MqttSettings()), time.monotonic()
    forwarder.set_input(Input(connected=True, name=room))
    await forwarder.publisher.wait_until_connected()
    await asyncio.sleep(2)
    start = time.monotonic()
    for t, message in messages:
        if (wait := start + t - time.monotonic()) > 0:
            await asyncio.sleep(wait)
        forwarder.feed(message, start - made + t, 0)
    await asyncio.sleep(1)
    await forwarder.close()
    return start


async def play_all(broker, parts):
    starts = await asyncio.gather(*(play(broker, room, part) for room, part in parts.items()))
    return dict(zip(parts, starts, strict=True))


def stretch(path, start, seconds):
    later = dropwhile(lambda timed: timed[0] < start, rig.music(path))
    return [(t - start, m) for t, m in takewhile(lambda timed: timed[0] < start + seconds, later)]


def main():
    args = rig.arguments(__doc__, rooms=32, seconds=30.0)
    parts = {f"room{i}": stretch(args.file, 17.3 * i, args.seconds) for i in range(args.rooms)}
    with rig.servers(jack=False) as broker, Subscriber(broker.port) as subscriber:
        with rig.motivic("listen", "--forwarded", "--broker", broker.url) as process:
            starts = asyncio.run(play_all(broker, parts))
            heard = None
            while heard != (heard := len(subscriber.payloads("note"))):  # late is not lost
                time.sleep(1)
            cpu, memory = rig.cpu_seconds(process), psutil.Process(process.pid).memory_info().rss
        wait_for(lambda: len(subscriber.payloads("summary")) == args.rooms, "the summaries")
    sent = sum(rig.is_note(message) for part in parts.values() for _, message in part)
    summaries = subscriber.payloads("summary")
    read = sum(summary["notes_read"] for summary in summaries)
    lost = sum(summary["seq"] + 1 for summary in summaries) - len(subscriber.events())
    notes = [(m, json.loads(m.payload)) for m in subscriber.messages if m.topic.endswith("/note")]
    for room, part in parts.items():
        first_heard = min(note["onset"] for _, note in notes if note["source"] == room)
        starts[room] += next(t for t, message in part if rig.is_note(message)) - first_heard
    delays = [1000 * (m.timestamp - starts[note["source"]] - note["onset"]) for m, note in notes]
    print(f"{args.rooms} pianists, {sent} notes: {sent - read} notes and {lost} events lost")
    print(
        f"delay, with the 35 ms chord window: median {rig.percentile(delays, 0.5):.0f} ms, "
        f"99th percentile {rig.percentile(delays, 0.99):.0f} ms"
    )
    print(f"{100 * cpu / args.seconds:.0f}% of a core, {memory / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
