"""A file as a live source. The messages keep the file's own times, so speed changes no event."""

import asyncio
from collections.abc import Iterable, Sequence
from contextlib import suppress
from time import perf_counter

from motivic_stream.clock import StreamClock
from motivic_stream.live.hub import Hub
from motivic_stream.process.tasks import TURN_SECONDS
from motivic_stream.state import Input
from motivic_stream.storage.takes import Take

CONNECT_SECONDS = 5.0


async def play(
    hub: Hub,
    name: str,
    messages: Iterable[tuple[float, Sequence[int]]],
    speed: float,
    take: Take | None = None,
) -> None:
    """Given their `take`, the cues are those that the messages had live."""
    performer = hub.add(name, StreamClock(speed), whole=True, take=take)
    performer.expect(0.0)
    performer.set_input(Input(connected=True, name=name))
    publisher = hub.mqtt.publishers[name]
    with suppress(TimeoutError):
        async with asyncio.timeout(CONNECT_SECONDS):
            await publisher.wait_until_connected()
    start = turn = perf_counter()
    for t, message in messages:
        performer.expect(t)
        due, now = start + t / speed, perf_counter()
        if due > now or now > turn + TURN_SECONDS:
            await asyncio.sleep(due - now)
            await publisher.wait_for_room()
            now = turn = perf_counter()
        performer.feed(message, t, due if speed <= 1 else now)  # Above speed 1, nothing is late.
    await publisher.wait_for_room(0)
