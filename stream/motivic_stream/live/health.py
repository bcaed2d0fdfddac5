"""Measures how each source is coping, and says so when load is shed."""

import logging
from collections import Counter, defaultdict
from functools import partial
from time import perf_counter

import psutil

from motivic_stream.live.performer import Performer
from motivic_stream.process.throttled_log import ThrottledLog
from motivic_stream.state import Health

log = logging.getLogger(__name__)

HEARTBEAT_SECONDS = 10.0
"""Health that has not changed is published this often."""
LATE_MS = 1000
LOSSES = {
    "input_rate": "MIDI messages, which came faster than `input.max_rate`",
    "input_overflow": "MIDI messages, which came faster than they could be analysed",
    "forward_lost": "MIDI messages on their way from `motivic forward`",
    "mqtt_stale": "messages that waited too long for the broker",
    "mqtt_overflow": "messages, since the broker's queue was full",
}


class Losses:
    """Logs the losses that a user can do something about, and never floods the log."""

    def __init__(self) -> None:
        self._reported: Counter[str] = Counter()
        self._warnings: dict[str, ThrottledLog] = defaultdict(partial(ThrottledLog, log))

    def report_delay(self, source: str, health: Health) -> None:
        if health.delay_ms > LATE_MS:
            late = f"the cues of {source!r} are {health.delay_ms / 1000:.1f} s late"
            self._warnings["late"].warn(f"{late}: the machine or the network is overloaded")

    def report(self, dropped: Counter[str]) -> None:
        for cause, what in LOSSES.items():
            if dropped[cause] > self._reported[cause]:
                self._reported[cause] = dropped[cause]
                self._warnings[cause].warn(f"dropped {dropped[cause]} {what}")


class HealthMeter:
    def __init__(self, performer: Performer) -> None:
        self._performer, self._process = performer, psutil.Process()
        self._notes, self._measured = 0, perf_counter()
        self._last: Health | None = None
        self._reported = 0.0

    def news(self, dropped_by_outputs: Counter[str], broker_connected: bool) -> Health | None:
        """The health since the last call, if it is worth publishing."""
        performer, now = self._performer, perf_counter()
        notes = performer.analyzer.notes_read
        health = Health(
            notes_per_second=round(max(0, notes - self._notes) / max(1, now - self._measured), 1),
            delay_ms=round(1000 * performer.worst_delay, 1),
            memory_mb=round(self._process.memory_info().rss / 1e6),
            broker_connected=broker_connected,
            dropped=dict(performer.dropped + performer.analyzer.dropped + dropped_by_outputs),
        )
        self._notes, self._measured, performer.worst_delay = notes, now, 0.0
        if health == self._last and now - self._reported < HEARTBEAT_SECONDS:
            return None
        self._last, self._reported = health, now
        return health
