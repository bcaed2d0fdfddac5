"""The analyzer's CPU time, note by note."""

import heapq
import time

from motivic import Analyzer


def stream(notes):
    """Timed messages for notes that come roughly in order, however many there are."""
    waiting = []
    for onset, length, pitch, velocity, channel in notes:
        while waiting and waiting[0][0] < onset - 0.1:
            yield heapq.heappop(waiting)
        heapq.heappush(waiting, (onset, (0x90 | channel, pitch, velocity)))
        heapq.heappush(waiting, (onset + length, (0x80 | channel, pitch, 0)))
    yield from sorted(waiting)


def costs(messages, analyzer=None):
    """Microseconds for each note, garbage collection included.

    All the work between one note-on and the next that finds something decided is shared equally
    among the notes decided, so a chord's analysis is not charged to just one of them.
    """
    analyzer, clock = analyzer or Analyzer(), time.thread_time_ns
    spent = 0
    for t, message in messages:
        start = clock()
        said = analyzer.feed(message, t)
        spent += clock() - start
        if decided := sum(event.type == "note" for event in said):
            yield from [spent / decided / 1000] * decided
            spent = 0
