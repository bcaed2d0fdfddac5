"""Plays events to a `BeatClock` with no port and no waiting, and keeps what a looper would hear."""

import math

from motivic.midi import CLOCK, START
from motivic_stream.outputs.cues.beat_clock import BeatClock
from motivic_stream.outputs.cues.settings import ClockSettings


def clocked(said, stall=lambda t: 0, **settings):
    """(time, status) pairs. A tick that is due at `t` is `stall(t)` seconds late."""
    clock, sent = BeatClock(ClockSettings(**settings)), []

    def run_until(end):
        while clock.deadline < end:
            now = clock.deadline + stall(clock.deadline)
            sent.extend((now, status) for (status,) in clock.advance(now))

    for event in said:
        run_until(event.t)
        sent.extend((event.t, status) for (status,) in clock.hear(event, event.t))
    run_until(math.inf)
    return sent


def songs(sent):
    """The times of the ticks from each Start to its Stop."""
    found, ticks = [], []
    for t, status in sent:
        if status == CLOCK:
            ticks.append(t)
        else:
            ticks = []
            if status == START:
                found.append(ticks)
    return found
