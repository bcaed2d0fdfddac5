"""Merges tracks, and turns their ticks into seconds and their bars into MIDI clock."""

from collections.abc import Iterator, Sequence
from operator import itemgetter

from mido.midifiles.midifiles import DEFAULT_TEMPO

from motivic_stream.midi.files.tracks import Track

type Timed = tuple[float, bytes]

CLOCKS_PER_CROTCHET = 24
MAX_CROTCHETS = 100_000
"""The most that a metre is followed for: 14 hours at 120 a minute."""
FRAME_RATES = {24: 24.0, 25: 25.0, 29: 30_000 / 1001, 30: 30.0}
START, CLOCK = b"\xfa", b"\xf8"
_tick = itemgetter(0)


def play(pieces: list[list[Track]], division: int, metre: bool) -> list[Timed]:
    """The pieces one after another, and the tracks of each together."""
    if division <= 0 and not _ticks_a_second(division):
        raise ValueError("the file is damaged: its header gives no valid unit of time")
    if metre and division < 0:
        raise ValueError("the file is timed in SMPTE frames, so it has no metre to follow")
    if metre and sum(map(_last_tick, pieces)) > MAX_CROTCHETS * division:
        raise ValueError(f"too long to follow its metre: the limit is {MAX_CROTCHETS:,} crotchets")
    timed: list[Timed] = []
    start = 0.0
    for tracks in pieces:
        messages = list(_metre(tracks, division)) if metre else []
        for track in tracks:
            messages += track.messages
        messages.sort(key=_tick)
        messages.append((max(track.length for track in tracks), b""))
        timed += _in_seconds(messages, _paces(tracks, division), start)
        start, _ = timed.pop()
    return timed


def _last_tick(tracks: list[Track]) -> int:
    return max((track.messages[-1][0] for track in tracks if track.messages), default=0)


def _paces(tracks: list[Track], division: int) -> list[tuple[int, float]]:
    """From which tick on a tick lasts how many seconds."""
    if division > 0:
        tempos = sorted((tempo for track in tracks for tempo in track.tempos), key=_tick)
        return [(tick, tempo / 1e6 / division) for tick, tempo in [(0, DEFAULT_TEMPO), *tempos]]
    return [(0, 1 / _ticks_a_second(division))]


def _ticks_a_second(division: int) -> float:
    """A negative division holds a frame rate, and the ticks in a frame."""
    return FRAME_RATES.get(-(division >> 8), 0) * (division & 0xFF)


def _in_seconds(
    messages: Sequence[tuple[float, bytes]], paces: list[tuple[int, float]], start: float
) -> Iterator[Timed]:
    to_come = paces[::-1]
    since, pace = to_come.pop()
    for tick, message in messages:
        while to_come and to_come[-1][0] <= tick:
            start += (to_come[-1][0] - since) * pace
            since, pace = to_come.pop()
        yield round(start + (tick - since) * pace, 6), message


def _metre(tracks: list[Track], division: int) -> Iterator[tuple[float, bytes]]:
    """What a sequencer would send. On one tick, it is to be played in this order."""
    last = _last_tick(tracks)
    yield 0, START
    yield 0, _time_signature(4, 4)
    for track in tracks:
        for tick, signature in track.signatures:
            if tick <= last:
                yield tick, _time_signature(signature.numerator, signature.denominator)
    for clock in range(last * CLOCKS_PER_CROTCHET // division + 1):
        yield clock * division / CLOCKS_PER_CROTCHET, CLOCK


def _time_signature(beats: int, unit: int) -> bytes:
    """The universal real-time message, to all devices, with immediate effect."""
    power = unit.bit_length() - 1
    return bytes([0xF0, 0x7F, 0x7F, 0x03, 0x02, 4, beats, power, CLOCKS_PER_CROTCHET, 8, 0xF7])
