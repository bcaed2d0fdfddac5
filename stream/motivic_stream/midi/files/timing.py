"""Merges tracks, and turns their ticks into seconds and their bars into MIDI clock."""

import heapq
import math
from collections.abc import Iterable, Iterator
from itertools import takewhile
from operator import itemgetter

from motivic import midi
from motivic.midi import CLOCKS_PER_CROTCHET
from motivic_stream.midi.files.events import TEMPO, TIME_SIGNATURE
from motivic_stream.midi.files.tracks import Track

MAX_CROTCHETS = 100_000
"""The most that a metre is followed for: 14 hours at 120 a minute."""
FRAME_RATES = {24: 24.0, 25: 25.0, 29: 30_000 / 1001, 30: 30.0}
DEFAULT_TEMPO = 500_000
"""Microseconds in a crotchet."""
TIME_SIGNATURE_HEAD = bytes([midi.SYSEX, 0x7F, 0x7F, 0x03, 0x02, 4])
"""Universal real time, to all devices: a time signature with immediate effect, in four bytes."""


class TempoMap:
    """Turns ticks, which must be asked for in order, into seconds.

    With 480 ticks in a crotchet, and a change from 120 to 60 a minute at tick 960, tick 1440 is at
    1 + 1 = 2 seconds.
    """

    def __init__(self, tracks: list[Track], division: int, start: float) -> None:
        self._division = division
        self._changes = merged([track.timing(TEMPO) for track in tracks if division > 0])
        self._next_change()
        self._since_tick, self._since = 0.0, start
        """When the tempo last changed."""
        self._tick_seconds = (
            DEFAULT_TEMPO / 1e6 / division if division > 0 else 1 / _ticks_a_second(division)
        )

    def seconds(self, tick: float) -> float:
        while self._next_tick <= tick:
            self._since += (self._next_tick - self._since_tick) * self._tick_seconds
            self._since_tick = self._next_tick
            self._tick_seconds = int.from_bytes(self._next_tempo) / 1e6 / self._division
            self._next_change()
        return round(self._since + (tick - self._since_tick) * self._tick_seconds, 6)

    def _next_change(self) -> None:
        self._next_tick, self._next_tempo = next(self._changes, (math.inf, b""))


def merged(streams: Iterable[Iterable[tuple[float, bytes]]]) -> Iterator[tuple[float, bytes]]:
    """In order of tick and, on one tick, in the order of the streams."""
    return iter(heapq.merge(*streams, key=itemgetter(0)))


def check_timing(pieces: list[list[Track]], division: int, metre: bool) -> None:
    """Raises ValueError unless they can be timed and, with `metre`, their bars followed."""
    if division <= 0 and not _ticks_a_second(division):
        raise ValueError("the file is damaged: its header gives no valid unit of time")
    if metre and division < 0:
        raise ValueError("the file is timed in SMPTE frames, so it has no metre to follow")
    if metre and sum(map(_last_tick, pieces)) > MAX_CROTCHETS * division:
        raise ValueError(f"too long to follow its metre: the limit is {MAX_CROTCHETS:,} crotchets")


def metre_messages(tracks: list[Track], division: int) -> Iterator[tuple[float, bytes]]:
    """What a sequencer would send, by tick, up to the last of the tracks' messages."""
    last, clock = _last_tick(tracks), bytes([midi.CLOCK])
    opening = [(0, bytes([midi.START])), (0, _time_signature(4, 2))]
    changes = merged([track.timing(TIME_SIGNATURE) for track in tracks])
    signatures = ((tick, _time_signature(beats, power)) for tick, (beats, power, _) in changes)
    clocks = (
        (number * division / CLOCKS_PER_CROTCHET, clock)
        for number in range(clock_count(tracks, division))
    )
    return merged([opening, takewhile(lambda change: change[0] <= last, signatures), clocks])


def clock_count(tracks: list[Track], division: int) -> int:
    return _last_tick(tracks) * CLOCKS_PER_CROTCHET // division + 1


def _last_tick(tracks: list[Track]) -> int:
    return max(track.last_message for track in tracks)


def _ticks_a_second(division: int) -> float:
    """A negative division holds a frame rate, and the ticks in a frame."""
    negative_rate, ticks_a_frame = divmod(division, 256)
    return FRAME_RATES.get(-negative_rate, 0) * ticks_a_frame


def _time_signature(beats: int, power: int) -> bytes:
    """The beats' unit is 2 to that power."""
    return TIME_SIGNATURE_HEAD + bytes([beats, power, CLOCKS_PER_CROTCHET, 8, midi.END_OF_SYSEX])
