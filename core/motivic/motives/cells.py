"""Lartillot's candidates: closed patterns that have come often, with their occurrences.

A pattern of 15 bits, in a memory of 1,024 notes (10 bits), is 5 bits beyond chance. With 4 earlier
occurrences its surprise is (5 + log2(4 / e)) * 4 ** 0.7 = 14.7 bits, just too few to be proposed.
"""

from functools import cache
from itertools import islice
from math import e, log2
from typing import NamedTuple

from motivic.align import Heard
from motivic.miner import Memory, MinedVoice, places_of
from motivic.motives.candidate import Candidate, trim
from motivic.motives.player import Player
from motivic.note import Note

# The patterns that are proposed. A single return is left to `returns.py`, which finds its extent.
FEWEST_STEPS = 2
MOST_STEPS = 14
FEWEST_EARLIER_OCCURRENCES = 2
MOST_EARLIER_OCCURRENCES = 16
LEAST_SURPRISE_BITS = 15.0

# Each occurrence adds to the surprise, but less than the last, and only up to a point.
OCCURRENCE_POWER = 0.7
MOST_COUNTED_OCCURRENCES = 6

NATS_PER_NOTE = 1.4
"""What each of a pattern's notes is taken to earn, in trimming."""


class Pattern(NamedTuple):
    ends: list[Note]
    """The last note of each occurrence, the present one first."""
    steps: int


def ended_pattern(memory: Memory, voice: MinedVoice) -> Pattern | None:
    """The most surprising of the patterns that the voice's latest note has brought to an end."""
    best_places = best_steps = 0
    most, chance, going_on = LEAST_SURPRISE_BITS, log2(memory.size), None
    for places, construct in voice.constructs[-2].items():
        if construct.skips_ornament or not FEWEST_STEPS <= construct.length <= MOST_STEPS:
            continue
        if (count := places.bit_count()) < FEWEST_EARLIER_OCCURRENCES:
            continue
        count_bits, weight = _terms_of(count)
        if (surprise := (construct.bits - chance + count_bits) * weight) > most:
            going_on = _going_on(voice) if going_on is None else going_on
            if places & going_on != places:
                most, best_places, best_steps = surprise, places, construct.length
    if not best_places:
        return None
    ends = voice.place - 1, *islice(places_of(best_places), MOST_EARLIER_OCCURRENCES)
    return Pattern([notes[at] for notes, at in map(memory.locate, ends)], best_steps)


@cache
def _terms_of(count: int) -> tuple[float, float]:
    """The bits that so many occurrences add, and the weight that they give to all the bits."""
    return log2(max(1, count / e)), min(count, MOST_COUNTED_OCCURRENCES) ** OCCURRENCE_POWER


def _going_on(voice: MinedVoice) -> int:
    """The places from which an earlier occurrence went on as the latest note has."""
    ends = 0
    for places, each in voice.constructs[-1].items():
        if each.length > FEWEST_STEPS and not (each.ends_weakly or each.skips_ornament):
            ends |= places
    return ends >> 1


def cell_of(pattern: Pattern, players: dict[int, Player]) -> Candidate | None:
    """The pattern's occurrences, trimmed to the boundaries that they share."""
    steps = pattern.steps
    present, *others = [_run(players[end.channel], end, steps) for end in pattern.ends]
    runs = [run for run in others if run and present and run[0].onset < present[0].onset]
    if len(runs) < FEWEST_EARLIER_OCCURRENCES:
        return None
    runs = [*sorted(runs, key=lambda run: run[0].onset), present]
    boundaries = [sum([h.boundary for h in notes]) / len(runs) for notes in zip(*runs, strict=True)]
    first, stop = trim(
        boundaries, [NATS_PER_NOTE] * (steps + 1), range(steps - 1), range(steps + 2)
    )
    return Candidate([run[first:stop] for run in runs], complete=True)


def _run(player: Player, end: Note, steps: int) -> list[Heard]:
    """An occurrence's notes and the note after them, if they are still remembered."""
    if not (voice := player.voices.get(end.line or 0)):
        return []
    heard = voice.heard
    last = end.index - heard[0].note.index
    remembered = steps <= last < len(heard) - 1 and heard[last].note is end
    return heard[last - steps : last + 2] if remembered else []
