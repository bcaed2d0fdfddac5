"""Carries messages from a MIDI driver's thread into the loop, with the times they were played."""

import asyncio
from collections import deque
from collections.abc import Hashable
from time import perf_counter

from motivic_stream.midi.binding import Receiver
from motivic_stream.midi.channel_map import ChannelMap
from motivic_stream.midi.echoes import EchoFilter
from motivic_stream.sources.sink import Gate, Sink

MAX_WAITING = 50_000
BATCH = 64
"""Messages analysed before the loop has a turn at publishing."""
MAX_LAG_SECONDS = 0.25
CATCH_UP = 1.001
"""Faster than any drift between two clocks."""


class Timestamper:
    """Ties the driver's deltas, which are the more exact, to the monotonic clock.

    The driver's time is run a little fast and never let past the present, so it cannot drift.
    """

    def __init__(self) -> None:
        self._last: float | None = None
        self._has_deltas = False

    def stamp(self, delta: float, now: float) -> float:
        # From a driver that keeps time, 0 means at once: Windows gives it to a chord's notes.
        self._has_deltas |= delta > 0
        believed = self._has_deltas and delta >= 0
        t = self._last + delta * CATCH_UP if believed and self._last is not None else now
        self._last = min(now, max(t, now - MAX_LAG_SECONDS))
        return self._last


class Inlet:
    """The stream's clock starts when the inlet is made."""

    def __init__(self, sink: Sink, max_rate: int) -> None:
        self._sink, self._gate = sink, Gate(max_rate, sink.dropped)
        self._loop, self._start = asyncio.get_running_loop(), perf_counter()
        self._waiting: deque[tuple[Hashable, list[int], float, float]] = deque()
        self._channel_map = ChannelMap()
        self._woken, self._latest = False, 0.0

    def receiver(self, port: Hashable) -> Receiver:
        """For one opening of one port."""
        stamper, echoes, dropped = Timestamper(), EchoFilter(), self._sink.dropped
        # Made now, since the loop may be reading the counts when the thread first adds to one.
        dropped.update(input_overflow=0)

        def receive(message: list[int], delta: float) -> None:
            now = perf_counter()
            t = stamper.stamp(delta, now)
            if echoes.is_echo(message, now) or not self._gate.admits(message, now):
                return
            if len(self._waiting) >= MAX_WAITING:
                dropped["input_overflow"] += 1
            else:
                self._waiting.append((port, message, t - self._start, now))
                if not self._woken:
                    self._woken = True
                    self._loop.call_soon_threadsafe(self._take_batch)

        return receive

    def drain(self, count: int = MAX_WAITING) -> None:
        for _ in range(min(count, len(self._waiting))):
            port, message, t, arrived = self._waiting.popleft()
            self._latest = max(self._latest, round(t, 4))
            for routed in self._channel_map.route(port, message):
                self._sink.feed(routed, self._latest, arrived)

    def _take_batch(self) -> None:
        self.drain(BATCH)
        self._woken = False
        if self._waiting:
            self._woken = True
            self._loop.call_soon(self._take_batch)
