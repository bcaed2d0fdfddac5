"""Motivic candidates (Wilder, 5.4): closed patterns, trimmed to the boundaries around them.

The paper compares every segment with every other. Here the miner says what has repeated.
"""

import math
from itertools import islice
from math import log2
from typing import NamedTuple

from motivic.miner import Line, Memory, places_of
from motivic.motives.likeness import compare, pace_of
from motivic.motives.sections import CHORD
from motivic.motives.sheaf import LONG
from motivic.note import Note

FEWEST_STEPS = 2
FEWEST_BITS, FEWEST_ORNAMENTED_BITS = 8.0, 16.0
WORTH_A_LOOK = 9.0
"""The surprise, in bits, below which a pattern is not even trimmed."""
WITNESSES = 4
"""How many earlier occurrences have a say in where a candidate is trimmed."""
CUT_BITS, STEP_TOLL = 8.0, 2.5
"""In trimming, what a sure boundary is worth, and what a step must tell to earn its place."""
CLEAR_CUT = 0.3


class Candidate(NamedTuple):
    """The present occurrence, and one before it."""

    notes: list[Note]
    earlier: list[Note]


def closed_candidate(memory: Memory, line: Line, *, paused: bool) -> Candidate | None:
    """The least likely of the patterns that the latest note, or a pause, has brought to an end."""
    notes = line.notes
    last = len(notes) - 1 if paused else len(notes) - 2
    plain, any_way = (0, 0) if paused else going_on(line)
    best, most, chance = None, WORTH_A_LOOK, log2(memory.size)
    for places, construct in line.constructs[-1 if paused else -2].items():
        bits, length, start, _, reduced, _ = construct
        if bits < FEWEST_BITS or not FEWEST_STEPS <= length < LONG:
            continue
        if not (stopping := places & ~(any_way if reduced else plain)):
            continue
        # Through the network, only an ornamented return of a plain pattern is of use.
        if reduced and (bits < FEWEST_ORNAMENTED_BITS or start + length > notes[last].index):
            continue
        count = places.bit_count()
        surprise = (bits - chance + log2(max(1, count / math.e))) * min(count, 6) ** 0.7
        if surprise > most:
            most, best = surprise, (stopping, length, start - 1 - notes[0].index)
    if best is None:
        return None
    places, length, first = best
    if notes[last].drum:  # a pad is a step by itself, where an interval needs the note before
        length, first = length - 1, first + 1
    witnesses = list(map(memory.locate, islice(places_of(places), WITNESSES)))
    if witnesses[0][0] is notes and witnesses[0][1] > first:
        first = witnesses[0][1]  # repeated at once, so one round is all that is its own
        length = min(length, last - first)
    if first < 0 or length < FEWEST_STEPS:
        return None
    others = [
        (other, end)
        for other, end in witnesses
        if length <= end < len(other) and precedes(other, end - length, end, notes, first)
    ]
    if not others:
        return None
    other, end = others[0]
    if last - first == length:
        head, tail = trim([(notes, last), *others], length)
    else:  # ornamented, so the two line up at their edges only
        head = max(range(length // 3), key=lambda i: other[end - length + i].cut, default=0)
        tail = 0
    earlier = other[end - length + head : end + 1 - tail]
    return Candidate(notes[first + head : last + 1 - tail], earlier)


def precedes(other: list[Note], start: int, end: int, notes: list[Note], first: int) -> bool:
    """Whether a span came before `notes[first]`. Another line may overlap it, but not double it."""
    return end <= first if other is notes else other[start].onset < notes[first].onset - CHORD


def going_on(line: Line) -> tuple[int, int]:
    """The places from which the latest note continues a repeat: on the surface, and in any way."""
    plain, ornamented, at_cut = 0, 0, line.notes[-1].cut > CLEAR_CUT
    for places, (_, length, _, weak, reduced, _) in line.constructs[-1].items():
        if length > FEWEST_STEPS and not (weak and at_cut):  # there, contour is not enough
            if reduced:
                ornamented |= places
            else:
                plain |= places
    return plain >> 1, (plain | ornamented) >> 1


def trim(ends: list[tuple[list[Note], int]], length: int) -> tuple[int, int]:
    """How many notes to take off each end: those that tell less than the boundary behind them."""
    cuts, weight = [0.0] * (length + 2), CUT_BITS / len(ends)
    for notes, end in ends:
        for i, note in enumerate(notes[end - length : end + 2]):
            cuts[i] += weight * note.cut
        cuts[-1] += weight * (end + 1 == len(notes))
    played, model = (notes[end - length : end + 1] for notes, end in ends[:2])
    middle = length // 2
    pace = pace_of(model[middle - 1], model[middle + 1], played[middle - 1], played[middle + 1])
    told = [0.0]
    for i in range(length):
        _, bits, _ = compare(model[i], model[i + 1], played[i], played[i + 1], pace)
        told.append(told[-1] + bits - STEP_TOLL)
    best, head, found = -math.inf, 0, (0, 0)
    for last in range(FEWEST_STEPS, length + 1):
        latest = last - FEWEST_STEPS
        if cuts[latest] - told[latest] > cuts[head] - told[head]:
            head = latest
        if (value := cuts[head] + told[last] - told[head] + cuts[last + 1]) > best:
            best, found = value, (head, length - last)
    return found
