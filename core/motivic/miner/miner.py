"""One-pass closed pattern mining (Lartillot, sections 11.2.6, 11.3 and 11.4.3).

For each note, every construct on the previous note is extended by each of the note's continuations.
Recognition, generalisation and discovery are that one operation, told apart only by whether the
trie has the result already.

Take the pitches A B C B D A B, at places 1 to 7. The second A has one construct, A, which also ends
at {1}. The last B continues at {2, 4}. Shifted by one, {1} meets that in {2}, which gives AB; the
empty pattern, which ends everywhere, gives B at {2, 4}. Without the middle B both would be at {2},
and only AB, which is closed, would be kept.

Departures from the paper, each of which a setting turns off: a memory window, a budget of
constructs, and limits on weak steps. A step over an ornament is described in one dimension only.
"""

from collections import Counter
from math import inf, log2

from motivic.descriptions import Describer, select
from motivic.miner.constructs import Construct, Constructs, best_of
from motivic.miner.continuations import Continuation, continuations_of
from motivic.miner.cycles import Cycle, new_cycle
from motivic.miner.memory import EVERYWHERE, Memory
from motivic.miner.settings import MinerSettings
from motivic.miner.trie import Node
from motivic.miner.voice import MinedVoice
from motivic.note import Item, Note

BITS_BEFORE_LEAP = 12.0
"""Under a budget, a pattern must have this many bits before it may skip an ornament. Otherwise
chance leaps crowd out plain repeats, or are taken for their beginnings."""


class Miner:
    def __init__(
        self, settings: MinerSettings, dropped: Counter[str], root: Node | None = None
    ) -> None:
        self.memory = Memory(settings.window, settings.ornament + 1)
        self._settings, self._dropped, self._root = settings, dropped, root
        dimensions = select(settings.dimensions)
        self._describer = Describer(dimensions)
        of_pitch = [row for row in dimensions if row.strong and row.pitched]
        self._leap_dimension = of_pitch[-1] if of_pitch and settings.ornament else None
        """The most general one of pitch, which alone describes a step over an ornament."""
        self._bits_before_leap = BITS_BEFORE_LEAP if settings.budget else 0.0
        self._short_term = settings.short_term if of_pitch else None

    def hear(self, note: Note) -> MinedVoice:
        """Describe the note, find the constructs that end on it, and return its voice."""
        memory, limit_weak = self.memory, self._short_term is not None
        voice = memory.voice_for(note)
        notes = voice.notes
        before = notes[-1] if notes else None
        self._describer.describe(before, note)
        if before:
            self.settle(voice, note.ioi)
        notes.append(note)
        memory.size += 1

        continuations = continuations_of(note.description, memory, limit_weak)
        earlier = voice.constructs[-1]
        voice.constructs.append({})
        if voice.cycle:
            earlier, continuations = self._against_cycle(voice, voice.cycle, earlier, continuations)
        if continuations:
            empty = Construct(0.0, 0, note.index, True, False, self._root)
            self._extend(voice, earlier | {EVERYWHERE: empty}, continuations)
        if self._leap_dimension and not note.drum:
            self._leap(voice, 1)
            for distance in voice.network.from_meta_note(notes):
                self._leap(voice, distance)
        memory.store(voice, note.description)
        self._keep_to_budget(voice)
        if self._settings.cycles:
            cycle = new_cycle(notes, voice.place, voice.constructs[-1], voice.cycle, limit_weak)
            voice.cycle = cycle or voice.cycle
        return voice

    def settle(self, voice: MinedVoice, wait: float = inf) -> None:
        """Connect the voice's latest note as a head, now that the wait after it is known."""
        head = voice.notes[-1]
        if wait > head.ioi and self._leap_dimension and not head.drum:
            for distance in voice.network.into_head(voice.notes, wait):
                self._leap(voice, distance)
            self._keep_to_budget(voice)

    def _extend(
        self, voice: MinedVoice, earlier: Constructs, continuations: list[Continuation]
    ) -> None:
        """Extend constructs of the previous note along the surface."""
        found, description = voice.constructs[-1], voice.notes[-1].description
        possible, recent = 0, EVERYWHERE
        for continuation in continuations:
            possible |= continuation.places
        if self._short_term is not None:
            place = voice.place
            recent = (1 << place) - (1 << max(voice.start, place - self._short_term))
        for places, old in earlier.items():
            if not (following := places << 1 & possible):
                continue
            for continuation in continuations:
                if shared := following & continuation.places:
                    weak, bits = continuation.is_weak, old.bits + continuation.bits
                    ends = shared & recent if weak and old.ends_weakly else shared
                    if ends and (not (rival := found.get(ends)) or rival.bits < bits):
                        node = old.node and old.node.child(continuation.step(description))
                        found[ends] = Construct(
                            bits, old.length + 1, old.start, weak, old.skips_ornament, node
                        )
                    if shared == following:
                        break  # the continuations that remain say less about the same places

    def _leap(self, voice: MinedVoice, distance: int) -> None:
        """Extend along a connection where this occurrence, or an earlier one, skips an ornament."""
        notes, memory, dimension = voice.notes, self.memory, self._leap_dimension
        if dimension is None or distance >= len(notes):
            return
        item: Item = dimension.name, dimension.value(notes[-1 - distance], notes[-1]) or 0
        leaps = memory.leaps.get(item)
        if (leaps or distance > 1) and not voice.cycle:
            found, surface = voice.constructs[-1], memory.having.get(item, 0)
            leap_starts = leaps.starts if leaps else 0
            starts = leap_starts | surface >> 1 if distance > 1 else leap_starts
            least, gain = self._bits_before_leap, None
            for places, old in voice.constructs[-1 - distance].items():
                if (old.bits >= least or old.skips_ornament) and places & starts:
                    ends = places << 1 & surface
                    if leaps:
                        ends |= leaps.ends_from(places)
                    if ends >> voice.place & 1:
                        ends ^= 1 << voice.place
                    if not ends:
                        continue
                    if gain is None:
                        # With several ways to leap, a match tells less than one on the surface.
                        gain = log2((memory.size + 1) / (surface | leap_starts).bit_count()) / 2
                    bits = old.bits + gain
                    if not (rival := found.get(ends)) or rival.bits < bits:
                        node = old.node and old.node.child((item,))
                        found[ends] = Construct(bits, old.length + 1, old.start, False, True, node)
        if distance > 1:
            memory.connect(voice, distance, item)

    def _keep_to_budget(self, voice: MinedVoice) -> None:
        found, budget = voice.constructs[-1], self._settings.budget
        if budget and len(found) > budget:
            self._dropped["construct_over_budget"] += len(found) - budget
            voice.constructs[-1] = best_of(found, budget)

    def _against_cycle(
        self,
        voice: MinedVoice,
        cycle: Cycle,
        earlier: Constructs,
        continuations: list[Continuation],
    ) -> tuple[Constructs, list[Continuation]]:
        """Figure and ground (11.3.4): which constructs may go on, and by which continuations."""
        note = voice.notes[-1]
        ground = cycle.follow(note, voice.notes[-1 - cycle.period])
        if not ground:
            voice.cycle = None
            return self._as_construct(cycle, note.index) | earlier, continuations
        # What began before the cycle says more than the cycle does, and so goes on freely.
        older = {places: each for places, each in earlier.items() if each.start <= cycle.start}
        if older:
            self._extend(voice, older, continuations)
        figures = {places: each for places, each in earlier.items() if each.start > cycle.start}
        ground_mask = sum([1 << i for i, item in enumerate(note.description) if item in ground])
        return figures, [each for each in continuations if each.item_mask & ~ground_mask]

    def _as_construct(self, cycle: Cycle, index: int) -> Constructs:
        """The cycle at its present phase, however many rounds led there, ready to be extended."""
        places, bits, node = EVERYWHERE, 0.0, self._root
        steps = cycle.two_rounds()
        for step in steps:
            having = self.memory.matching(step)
            places = having if places == EVERYWHERE else places << 1 & having
            if not places:
                return {}
            bits += log2(self.memory.size / having.bit_count())
            node = node and node.child(step)
        return {places: Construct(bits, len(steps), index - len(steps), False, False, node)}
