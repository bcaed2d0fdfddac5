"""Every closed pattern of a piece: the miner with no window, no budget and no limit on contour.

The pitches C D A B C D E A B C D E have two: CD, three times, and ABCDE, twice. CDE is not closed,
since it only comes within ABCDE.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import count

import msgspec

from motivic.config import Config
from motivic.descriptions import DIMENSION_NAMES, DIMENSIONS
from motivic.events import Occurrence, ignore
from motivic.harmony import Harmony
from motivic.lines import Lines
from motivic.miner import Memory, MinedVoice, Miner, MinerSettings, Node, places_of
from motivic.miner.cycles import Cycle, common
from motivic.moment import Moment
from motivic.note import Description, Note
from motivic.pipeline import Pipeline
from motivic.rhythm import Clock, Rhythm
from motivic.stage import Stage
from motivic.tonality import Tonality

__all__ = ["DEFAULT_DIMENSIONS", "DIMENSION_NAMES", "Pattern", "closed_patterns", "mine"]

DEFAULT_DIMENSIONS = ("pitch", "interval", "diatonic_interval")
LONGEST_ORNAMENT_NOTES = 12

# Weak dimensions make these grow exponentially, and an ostinato cubically.
MOST_CONSTRUCTS_FOUND = 2_000_000
MOST_NOTES_LISTED = 20_000_000
TOO_MANY = "too many patterns to list; use fewer dimensions, or cycles for an ostinato"
REACH = {row.name: row.reach for row in DIMENSIONS}


class Pattern(msgspec.Struct, frozen=True, omit_defaults=True):
    """A step of the description for each note of an occurrence; empty where any note will do.

    A cyclic pattern describes one round, and its occurrence lists all the rounds.
    """

    description: tuple[dict[str, int], ...]
    occurrences: tuple[Occurrence, ...]
    key: Tonality
    """As it was known at the end of the first occurrence."""
    cyclic: bool = False
    drum: bool = False


def closed_patterns(
    messages: Iterable[tuple[float, Sequence[int]]],
    config: Config,
    dimensions: Sequence[str],
    *,
    cycles: bool = False,
    ornaments: bool = False,
) -> Iterator[Pattern]:
    """Raises ValueError for an unknown dimension, or for more patterns than can be listed."""
    settings = MinerSettings(
        dimensions=tuple(dimensions),
        window=None,
        budget=None,
        short_term=None,
        cycles=cycles,
        ornament=LONGEST_ORNAMENT_NOTES * ornaments,
    )
    return mine(lines_of(messages, config), settings)


def lines_of(messages: Iterable[tuple[float, Sequence[int]]], config: Config) -> list[list[Note]]:
    found: dict[tuple[int, int | None], list[Note]] = {}

    class Keeper(Stage):
        def hear(self, moment: Moment) -> None:
            for note in moment.voices:
                found.setdefault((note.channel, note.line), []).append(note)

    clock = Clock(ignore)
    stages = Rhythm(clock, ignore), Harmony(count(), ignore), Lines(config.lines, ignore), Keeper()
    pipeline = Pipeline(config, stages, ignore, Counter(), clock.feed)
    for t, message in messages:
        pipeline.feed(message, t)
    pipeline.finish()
    return list(found.values())


def mine(lines: Iterable[Sequence[Note]], settings: MinerSettings) -> Iterator[Pattern]:
    """The lines are taken one after another, which gives the same patterns as taking turns."""
    root, cycles, total = Node(), {}, 0
    miner = Miner(settings, Counter(), root)
    for notes in lines:
        for note in notes:
            voice = miner.hear(note)
            if note is notes[-1]:
                miner.settle(voice)
            # The previous note too, which may since have become a head.
            for back in (1, 0):
                for places, construct in voice.constructs[-1 - back].items():
                    if construct.node:
                        construct.node.places |= places | 1 << (voice.place - back)
            if voice.cycle:
                cycles[voice.cycle] = voice
            if (total := total + len(voice.constructs[-1])) > MOST_CONSTRUCTS_FOUND:
                raise ValueError(TOO_MANY)
    closed = list(root.closed())
    if sum(node.length * node.places.bit_count() for node in closed) > MOST_NOTES_LISTED:
        raise ValueError(TOO_MANY)
    yield from (listed(node, miner.memory) for node in closed)
    yield from (listed_cycle(cycle, voice) for cycle, voice in cycles.items())


def listed(node: Node, memory: Memory) -> Pattern:
    path = node.path()
    steps = [prefix.step for prefix in path]
    lead = max(REACH[name] - i for i, step in enumerate(steps[:2]) for name, _ in step)
    occurrences = []
    for end in places_of(node.places):
        notes, last = memory.locate(end)
        route = [last]
        for prefix, step in zip(path[-2::-1], steps[::-1], strict=False):
            route.append(route[-1] - stride(memory, end - last + route[-1], prefix, step))
        route += range(route[-1] - 1, route[-1] - 1 - lead, -1)
        names = tuple([(notes[i].onset, notes[i].pitch) for i in reversed(route)])
        occurrences.append((names, notes[last].key, notes[last].drum))
    in_order, keys, drums = zip(*sorted(occurrences), strict=True)
    return Pattern(
        (*[{} for _ in range(lead)], *map(dict, steps)), in_order, keys[0], drum=drums[0]
    )


def stride(memory: Memory, place: int, prefix: Node, step: Description) -> int:
    """How far back the connection reaches by which this step left this prefix."""
    leaps = memory.leaps.get(step[0]) if len(step) == 1 else None
    if not leaps or (prefix.places << 1 & memory.matching(step)) >> place & 1:
        return 1
    reaching = [
        distance
        for distance, starts in leaps.by_distance.items()
        if (starts & prefix.places) << distance >> place & 1
    ]
    return min(reaching, default=1)


def listed_cycle(cycle: Cycle, voice: MinedVoice) -> Pattern:
    notes = voice.notes[cycle.start : cycle.start + cycle.length]
    steps = [note.description for note in notes]
    model = [reduce(common, steps[phase :: cycle.period]) for phase in range(cycle.period)]
    names = tuple([(note.onset, note.pitch) for note in notes])
    return Pattern(
        tuple(map(dict, model)), (names,), notes[-1].key, cyclic=True, drum=notes[0].drum
    )
