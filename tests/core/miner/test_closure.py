"""The miner against a search that knows only the definition of a closed pattern."""

import itertools
import random
from collections import Counter

import pytest

from motivic.miner import Miner, MinerSettings
from tests.core.miner.tunes import EXHAUSTIVE, letters, line, patterns, words


def brute_force(lines):
    """Try every set of places; keep what they share if it occurs nowhere else and cannot grow."""
    described = {(n.channel, i): set(n.description) for notes in lines for i, n in enumerate(notes)}

    def shared(ends, offset):
        return set.intersection(*(described.get((c, i + offset), set()) for c, i in ends))

    closed = set()
    for size in range(2, len(described) + 1):
        for ends in itertools.combinations(described, size):
            steps = []
            while step := shared(ends, -len(steps)):
                steps.append(step)
            if not steps or shared(ends, 1):
                continue
            elsewhere = any(
                all(step <= shared([end], -back) for back, step in enumerate(steps))
                for end in described.keys() - ends
            )
            if not elsewhere:
                closed.add((tuple(map(frozenset, reversed(steps))), size))
    return closed


@pytest.mark.parametrize(
    "dimensions",
    [
        ("pitch",),
        ("interval",),
        ("pitch", "interval"),
        ("pitch", "pitch_class", "interval", "interval_class", "contour", "rhythm"),
    ],
)
@pytest.mark.parametrize("sizes", [(11,), (6, 5)])
def test_finds_exactly_the_closed_patterns(dimensions, sizes):
    for seed in range(25):
        rng = random.Random(seed)
        palette = rng.sample([60, 62, 64, 67, 72], rng.randint(2, 4))
        lines = [
            line(rng.choices(palette, k=size), rng.choices([0.25, 0.5], k=size), channel)
            for channel, size in enumerate(sizes, 1)
        ]
        found = [
            (tuple(frozenset(s.items()) for s in p.description if s), len(p.occurrences))
            for p in patterns(*lines, dimensions=dimensions)
        ]
        assert len(found) == len(set(found))
        assert set(found) == brute_force(lines), seed


def test_figure_11_6():
    assert words("ABCDECDE" * 2) == {"ABCDECDE": 2, "CDE": 4}


def test_figure_11_7():
    assert words("CDABCDEABCDE") == {"CD": 3, "ABCDE": 2}


def test_general_and_specific_patterns_that_end_together_are_both_closed():
    tune = line([60, 62, 65, 40, 70, 72, 75, 90, 60, 62, 65])
    found = {len(p.occurrences): p for p in patterns(tune, dimensions=("pitch", "interval"))}
    assert found[2].description == (
        {"pitch": 60},
        {"pitch": 62, "interval": 2},
        {"pitch": 65, "interval": 3},
    )
    assert found[3].description == ({}, {"interval": 2}, {"interval": 3})
    assert found[2].occurrences[-1] == found[3].occurrences[-1]


def test_each_step_keeps_its_own_dimensions():
    tune = line([60, 64, 67, 30, 60, 64, 69])
    found = [p.description for p in patterns(tune, dimensions=("pitch", "contour"))]
    assert ({"pitch": 60}, {"pitch": 64, "contour": 1}, {"contour": 1}) in found


def test_under_its_budget_the_live_miner_agrees_with_the_exhaustive_one():
    rng = random.Random(1)
    pitches = rng.choices(range(60, 67), k=300)
    dimensions, dropped = ("pitch", "interval"), Counter()
    live = MinerSettings(dimensions=dimensions, **EXHAUSTIVE | {"window": 512, "budget": 64})
    found = [patterns(line(pitches), dimensions=dimensions, window=512, budget=64)]
    miner = Miner(live, dropped)
    for note in line(pitches):
        miner.hear(note)
    assert not dropped
    assert found == [patterns(line(pitches), dimensions=dimensions)]


def test_the_budget_is_kept_and_what_it_cuts_is_counted():
    rng, dropped = random.Random(2), Counter()
    miner = Miner(MinerSettings(budget=4), dropped)
    sizes = [len(miner.hear(n).constructs[-1]) for n in line(rng.choices(range(60, 64), k=200))]
    assert max(sizes) == 4
    assert dropped["construct_over_budget"] > 0


def test_lines_that_take_turns_find_each_other_and_old_notes_are_forgotten():
    rng = random.Random(3)
    settings = MinerSettings(dimensions=("pitch",), **EXHAUSTIVE | {"window": 256})
    miner = Miner(settings, Counter())
    lines = [line(rng.choices(range(60, 64), k=900), channel=channel) for channel in (1, 2, 3)]
    for note in itertools.chain(*zip(*lines, strict=True)):
        heard = miner.hear(note)
        memory = miner.memory
        assert memory.size < 256 + 3 * 128
        ending = {
            other.start + i
            for other in memory.voices.values()
            for i, n in enumerate(other.notes)
            if n.pitch == note.pitch and n is not note
        }
        assert not ending or sum(1 << place for place in ending) in heard.constructs[-1]


def test_contour_alone_carries_a_pattern_only_within_short_term_memory():
    def longest(distance):
        miner = Miner(MinerSettings(cycles=False, ornament=0, budget=None), Counter())
        shape, wider = [60, 61, 63, 62, 64, 63, 61, 62], [50, 57, 66, 55, 70, 62, 50, 59]
        for note in line([*shape, *[90] * distance, *wider]):
            constructs = miner.hear(note).constructs[-1]
        return max((each.length for each in constructs.values()), default=0)

    assert longest(4) >= 6
    assert longest(100) < 3


def test_a_note_may_be_a_pattern_alone():
    assert [p.occurrences for p in patterns(letters("ABA"))] == [(((0.0, 65),), ((1.0, 65),))]
