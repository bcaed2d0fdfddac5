"""Motivic candidates (Wilder, 5.4): closed patterns, trimmed to the boundaries around them."""

from math import log2
from typing import NamedTuple

from motivic.miner import Line, Memory, places_of
from motivic.note import Note
from motivic.tune import P

LONGEST = 16
"""Longer repeats are followed as passages."""


class Candidate(NamedTuple):
    """The present occurrence, and one before it."""

    notes: list[Note]
    earlier: list[Note]


def closed_candidate(memory: Memory, line: Line, *, paused: bool) -> Candidate | None:
    """The least likely pattern that has just failed to go on, if it is too unlikely for chance."""
    notes = line.notes
    last = len(notes) - 1 if paused else len(notes) - 2
    ended, going_on = (
        (line.constructs[-1], {}) if paused else (line.constructs[-2], line.constructs[-1])
    )
    best, chance = None, log2(memory.size)
    most = P.chance
    for places, (bits, length, start, _, _) in ended.items():
        if 2 <= length < LONGEST and bits >= P.minbits and places << 1 not in going_on:
            count = places.bit_count()
            # How unlikely it is that so many others turn up by chance, in bits.
            surprise = (bits - chance + log2(count) - 1.44 * (count > 1)) * min(
                count, P.cmax
            ) ** P.cpow
            if surprise > most:
                most, best = surprise, (places, length, start)
    if best is None:
        return None
    places, length, start = best
    first = start - 1 - notes[0].index
    if first < 0:
        return None
    others = []
    for place in places_of(places):
        other, end = memory.locate(place)
        if end >= length and (other is not notes or end <= first):
            others.append((other, end))
            if len(others) == 4:
                break
    if not others:
        return None
    if last - first != length:
        return Candidate(
            notes[first : last + 1], others[0][0][others[0][1] - length : others[0][1] + 1]
        )
    head, tail = trim([(notes, last), *others], length)
    if length - head - tail < 2:
        return None
    other, end = others[0]
    return Candidate(
        notes[first + head : last + 1 - tail], other[end - length + head : end + 1 - tail]
    )


def trim(ends: list[tuple[list[Note], int]], length: int) -> tuple[int, int]:
    """How many notes to take off each end, so that the occurrences lie between boundaries."""
    cuts = [0.0] * (length + 2)
    for notes, end in ends:
        edge = notes[end - length : end + 2]
        for i, note in enumerate(edge):
            cuts[i] += note.cut / len(ends)
        if len(edge) == length + 1:
            cuts[-1] += 1 / len(ends)
    (a, i), (b, j) = ends[:2]
    same = [
        sameness(
            a[i - k - 1],
            a[i - k],
            b[j - k - 1],
            b[j - k],
            (a[i - length // 2].ioi + 1e-6) / (b[j - length // 2].ioi + 1e-6),
        )
        for k in reversed(range(length))
    ]
    best, found = -1e9, (0, 0)
    most = min(P.trim, length - 2)
    for head in range(most + 1):
        for tail in range(most + 1 - head):
            value = cuts[head] + cuts[length + 1 - tail] + P.keep * sum(same[head : length - tail])
            if value > best:
                best, found = value, (head, tail)
    return found


def sameness(a: Note, b: Note, c: Note, d: Note, pace: float) -> float:
    in_time = 0.75 < (b.ioi + 1e-6) / (d.ioi + 1e-6) / pace < 1.33
    off = abs(b.pitch - a.pitch - d.pitch + c.pitch)
    return (1.0 if off == 0 else P.dia if off == 1 else P.con) if in_time else -1.0
