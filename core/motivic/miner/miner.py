"""One-pass closed pattern mining (Lartillot, sections 11.2.6, 11.3 and 11.4.3).

For each note, every construct on the previous note is extended by every step that the note shares
with earlier ones. Recognition, generalisation and discovery are that one operation, told apart only
by whether the trie has the result already.

Departures from the paper, each of which a setting turns off: a memory window, a budget of
constructs, and limits on weak steps. A step over an ornament is described in one dimension only.
"""

import math
from collections import Counter
from math import log2
from typing import Annotated

from msgspec import Meta

from motivic.descriptions import STRONG, Describer, select
from motivic.miner.cycles import LONGEST_PERIOD, SHORTEST_REPEAT, Cycle
from motivic.miner.line import Construct, Constructs, Line
from motivic.miner.memory import Memory
from motivic.miner.trie import Node
from motivic.note import Description, Item, Note
from motivic.settings import Settings

BEFORE_LEAP = 12.0
"""Under a budget, a pattern must have this many bits before it may skip an ornament. Otherwise
chance leaps crowd out plain repeats, or are taken for their beginnings."""

type Step = tuple[float, int, bool, int]
"""A way to go on: its bits, its places, whether it is weak, and a flag for each item it keeps."""


class MinerSettings(Settings, frozen=True):
    dimensions: tuple[str, ...] = ("interval", "diatonic_interval", "contour", "rhythm")
    window: Annotated[int, Meta(ge=256, le=65536)] | None = 2048
    """How many notes of lines are remembered."""
    budget: Annotated[int, Meta(ge=1, le=1024)] | None = 12
    """How many constructs are kept for each note."""
    short_term: Annotated[int, Meta(ge=0, le=1024)] | None = 32
    """Only within this many notes may weak steps, such as contour, follow one another."""
    cycles: bool = True
    ornament: Annotated[int, Meta(ge=0, le=32)] = 3
    """The most notes that a connection leaps over; 0 keeps to the surface."""

    def __post_init__(self) -> None:
        select(self.dimensions)


class Miner:
    def __init__(
        self, settings: MinerSettings, dropped: Counter[str], root: Node | None = None
    ) -> None:
        self.memory = Memory(settings.window, settings.ornament + 1)
        self._settings, self._dropped, self._root = settings, dropped, root
        dimensions = select(settings.dimensions)
        self._describer = Describer(dimensions)
        general = [row for row in dimensions if row.strong and row.pitched]
        self._reduction = general[-1] if general and settings.ornament else None
        self._before_leap = BEFORE_LEAP if settings.budget else 0.0
        self._short_term = settings.short_term if general else None

    def hear(self, note: Note) -> Line:
        """Describe the note, find the constructs that end on it, and return its line."""
        memory = self.memory
        line = memory.line_for(note)
        notes = line.notes
        before = notes[-1] if notes else None
        self._describer.describe(before, note)
        if before:
            self.settle(line, note.ioi)
        notes.append(note)
        memory.size += 1

        steps, earlier = self._steps(note.description), line.constructs[-1]
        line.constructs.append({})
        if line.cycle:
            earlier, steps = self._against_cycle(line, line.cycle, earlier, steps)
        self._extend(line, {**earlier, -1: (0.0, 0, note.index, True, False, self._root)}, steps)
        if self._reduction and not note.drum:
            self._leap(line, 1)
            for distance in line.network.from_meta_note(notes):
                self._leap(line, distance)
        memory.store(line, note.description)
        self._keep_best(line)
        if self._settings.cycles:
            self._find_cycle(line)
        return line

    def settle(self, line: Line, wait: float = math.inf) -> None:
        """Connect the line's latest note as a head, now that the wait after it is known."""
        head = line.notes[-1]
        if self._reduction and not head.drum and wait > head.ioi:
            for distance in line.network.into_head(line.notes, wait):
                self._leap(line, distance)
            self._keep_best(line)

    def _steps(self, description: Description) -> list[Step]:
        """All that the note has in common with any earlier ones, the most specific first."""
        shared: dict[int, int] = {}
        strong = 0
        for i, item in enumerate(description):
            flag = 1 << i
            if item[0] in STRONG:
                strong |= flag
            if having := self.memory.having.get(item):
                for places, flags in [*shared.items(), (having, 0)]:
                    if both := places & having:
                        shared[both] = shared.get(both, 0) | flags | flag
        # Held in, a weak step must keep every weak item, and there must be more than rhythm.
        weak = (1 << len(description)) - 1 - strong
        if self._short_term is None:
            weak = 0
        elif weak.bit_count() < 2:
            weak = -1
        size = self.memory.size
        steps = [
            (log2(size / places.bit_count()), places, not flags & strong, flags)
            for places, flags in shared.items()
            if flags & strong or flags & weak == weak
        ]
        steps.sort(reverse=True)
        return steps

    def _extend(self, line: Line, constructs: Constructs, steps: list[Step]) -> None:
        """Extend constructs of the previous note along the surface."""
        found, description = line.constructs[-1], line.notes[-1].description
        recent = possible = 0
        for step in steps:
            possible |= step[1]
        if self._short_term is None:
            recent = -1
        else:
            recent = (1 << line.place) - (1 << max(line.start, line.place - self._short_term))
        for places, (bits, length, start, was_weak, reduced, node) in constructs.items():
            if not (following := (places << 1 if places > 0 else -1) & possible):
                continue
            for gain, having, weak, flags in steps:
                if both := following & having:
                    whole = both == following
                    if weak and was_weak:
                        both &= recent
                    if both and ((rival := found.get(both)) is None or rival[0] < bits + gain):
                        child = node and node.child(kept(description, flags))
                        found[both] = bits + gain, length + 1, start, weak, reduced, child
                    if whole:
                        break  # the steps that remain say less about the same places

    def _leap(self, line: Line, distance: int) -> None:
        """Extend along a connection where this occurrence, or an earlier one, skips an ornament."""
        notes, memory, reduction = line.notes, self.memory, self._reduction
        if reduction is None or distance >= len(notes):
            return
        item: Item = reduction.name, reduction.value(notes[-1 - distance], notes[-1]) or 0
        detours, sources = memory.detours.get(item, {}), 0
        for places in detours.values():
            sources |= places
        surface, found = memory.having.get(item, 0), line.constructs[-1]
        if (sources or distance > 1) and not line.cycle:
            # With several ways to leap, a match tells less than one on the surface.
            gain = log2((memory.size + 1) / ((surface | sources).bit_count() or 1)) / 2
            if distance > 1:
                sources |= surface >> 1
            others, constructs = ~(1 << line.place), line.constructs[-1 - distance]
            for places, (bits, length, start, _, reduced, node) in constructs.items():
                if places & sources and (reduced or bits >= self._before_leap):
                    both = places << 1 & surface
                    for leap, starts in detours.items():
                        both |= (places & starts) << leap
                    both &= others
                    if both and ((rival := found.get(both)) is None or rival[0] < bits + gain):
                        child = node and node.child((item,))
                        found[both] = bits + gain, length + 1, start, False, True, child
        if distance > 1:
            memory.connect(line, distance, item)

    def _keep_best(self, line: Line) -> None:
        """A general pattern's many occurrences make up for its few bits."""
        found, budget = line.constructs[-1], self._settings.budget
        if budget and len(found) > budget:
            self._dropped["construct_over_budget"] += len(found) - budget
            ranked = sorted(found.items(), key=lambda x: -x[1][0] - log2(x[0].bit_count()))
            line.constructs[-1] = dict(ranked[:budget])

    def _find_cycle(self, line: Line) -> None:
        """A cycle begins where a pattern reaches back to its own previous occurrence.

        A figure that does so over a shorter cycle takes that cycle's place.
        """
        notes = line.notes
        for places, (_, length, start, weak, reduced, _) in line.constructs[-1].items():
            if length < SHORTEST_REPEAT or reduced:
                continue
            reach = min(length, LONGEST_PERIOD, len(notes) // 2)
            near = places >> (line.place - reach) & (1 << reach) - 1
            if near and not (weak and self._short_term is not None):
                period = reach + 1 - near.bit_length()
                if not line.cycle or period > line.cycle.period:
                    line.cycle = Cycle(notes, period, start - period)
                    return

    def _against_cycle(
        self, line: Line, cycle: Cycle, earlier: Constructs, steps: list[Step]
    ) -> tuple[Constructs, list[Step]]:
        """Figure and ground (11.3.4): which constructs may go on, and by which steps."""
        note = line.notes[-1]
        ground = cycle.follow(note, line.notes[-1 - cycle.period])
        if not ground:
            line.cycle = None
            return self._as_construct(cycle, note.index) | earlier, steps
        # What began before the cycle says more than the cycle does, and so goes on freely.
        self._extend(line, {p: c for p, c in earlier.items() if c[2] <= cycle.start}, steps)
        background = sum([1 << i for i, item in enumerate(note.description) if item in ground])
        figures = {p: c for p, c in earlier.items() if c[2] > cycle.start}
        return figures, [step for step in steps if step[3] & ~background]

    def _as_construct(self, cycle: Cycle, index: int) -> Constructs:
        """The cycle at its present phase, however many rounds led there, ready to be extended."""
        places, bits, node = -1, 0.0, self._root
        steps = cycle.two_rounds()
        for step in steps:
            having = self.memory.matching(step)
            places = (places << 1 if places > 0 else -1) & having
            if not places:
                return {}
            bits += log2(self.memory.size / having.bit_count())
            node = node and node.child(step)
        construct: Construct = bits, len(steps), index - len(steps), False, False, node
        return {places: construct}


def kept(description: Description, flags: int) -> Description:
    return tuple([item for i, item in enumerate(description) if flags >> i & 1])
