"""Lartillot's candidates: closed patterns that have come often, with their occurrences."""

from itertools import islice
from math import e, log2
from typing import NamedTuple

from motivic.align import Heard
from motivic.miner import Line, Memory, places_of
from motivic.motives.candidate import Candidate, trim
from motivic.motives.player import Player
from motivic.note import Note

FEWEST_STEPS, MOST_STEPS = 2, 14
FEWEST_PLACES, MOST_PLACES = 2, 16
"""Earlier occurrences. A single return is left to `returns.py`, which finds its full extent."""
WORTH_A_LOOK = 15.0
"""In bits beyond chance."""
NOTE_GAIN = 1.4
"""In trimming, the nats that each of a pattern's notes is taken to earn."""


class Pattern(NamedTuple):
    ends: list[Note]
    """The last note of each occurrence, the present one first."""
    steps: int


def ended_pattern(memory: Memory, line: Line) -> Pattern | None:
    """The least likely of the patterns that the line's latest note has brought to an end."""
    going_on = 0
    for places, (_, steps, _, weak, reduced, _) in line.constructs[-1].items():
        if steps > FEWEST_STEPS and not (weak or reduced):
            going_on |= places >> 1
    best, most, chance = None, WORTH_A_LOOK, log2(memory.size)
    for places, (bits, steps, _, _, reduced, _) in line.constructs[-2].items():
        if FEWEST_STEPS <= steps <= MOST_STEPS and not reduced and places & ~going_on:
            count = places.bit_count()
            surprise = (bits - chance + log2(max(1, count / e))) * min(count, 6) ** 0.7
            if count >= FEWEST_PLACES and surprise > most:
                most, best = surprise, (places, steps)
    if best is None:
        return None
    places, steps = best
    located = map(memory.locate, (line.place - 1, *islice(places_of(places), MOST_PLACES)))
    return Pattern([notes[at] for notes, at in located], steps)


def cell_of(pattern: Pattern, players: dict[int, Player]) -> Candidate | None:
    """The pattern's occurrences, trimmed to the boundaries that they share."""
    steps = pattern.steps
    present, *others = [_run(players[end.channel], end, steps) for end in pattern.ends]
    runs = [run for run in others if run and present and run[0].onset < present[0].onset]
    if len(runs) < FEWEST_PLACES:
        return None
    runs = [*sorted(runs, key=lambda run: run[0].onset), present]
    boundaries = [sum([h.boundary for h in notes]) / len(runs) for notes in zip(*runs, strict=True)]
    first, stop = trim(boundaries, [NOTE_GAIN] * (steps + 1), range(steps - 1), range(steps + 2))
    return Candidate([run[first:stop] for run in runs], complete=True)


def _run(player: Player, end: Note, steps: int) -> list[Heard]:
    """An occurrence's notes and the note after them, if they are still remembered."""
    if not (voice := player.voices.get(end.line or 0)):
        return []
    heard = voice.heard
    last = end.index - heard[0].note.index
    remembered = steps <= last < len(heard) - 1 and heard[last].note is end
    return heard[last - steps : last + 2] if remembered else []
