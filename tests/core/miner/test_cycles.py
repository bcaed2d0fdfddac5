import random
from collections import Counter

import pytest

from motivic.miner import Miner, MinerSettings
from tests.core.miner.tunes import EXHAUSTIVE, letters, line, patterns, words


def miner(*dimensions):
    return Miner(MinerSettings(dimensions=dimensions, **EXHAUSTIVE | {"cycles": True}), Counter())


def test_figure_11_8_a_cycle_replaces_a_pattern_for_every_round():
    assert len(words("ABC" * 30)) == 29
    assert words("ABC" * 30, cycles=True) == {"ABC": 2, "(ABC)": 1}


def test_an_ostinato_leaves_no_construct_but_the_cycle():
    mine = miner("pitch", "interval", "contour", "rhythm")
    heard = [mine.hear(note) for note in letters("ABCDB" * 200)][-1]
    assert (heard.cycle.period, heard.constructs[-1]) == (5, {})
    assert heard.cycle.rounds >= 199


def test_figure_11_9_the_model_generalises_and_then_specialises():
    g, c, e_flat, a_flat = 67, 72, 75, 68
    mine = miner("pitch", "interval", "contour")
    returns = {}
    for number, note in enumerate(line([g, c, e_flat] * 3 + [a_flat, c, e_flat] * 4), 1):
        if cycle := mine.hear(note).cycle:
            (down,) = [step for step in cycle.model if ("contour", -1) in step] or [()]
            returns[number] = dict(down)
    assert list(returns) == list(range(min(returns), 22))
    assert returns[9]["pitch"] == g
    assert returns[12] == {"contour": -1}
    assert returns[15] == {"pitch": a_flat, "interval": -7, "contour": -1}


def test_a_note_that_does_not_match_ends_the_cycle():
    mine = miner("pitch")
    cycles = [mine.hear(note).cycle is not None for note in letters("ABCABCABD")]
    assert cycles == [False] * 5 + [True] * 3 + [False]


def test_figure_11_10_a_phase_of_the_cycle_is_extended_after_any_number_of_rounds():
    assert words("ABCABCABD" + "xy" + "ABCABCABD", cycles=True)["ABCABCABD"] == 2
    found = words("ABCABCABD" + "xy" + "ABCABCABCABCABD" + "z" + "BCABCABCABD", cycles=True)
    assert found["CABCABD"] == 3


def test_a_figure_ends_where_only_the_background_goes_on():
    # The ground is a rising and falling pair; the figure is the pitch 80, which recurs within it.
    tops = [70, 71, 80, 73, 74, 75, 80, 77, 78, 79, 81, 82]
    tune = line([pitch for i, top in enumerate(tops) for pitch in (40 + i, top)])
    for note in tune:
        note.beat = 0
    dimensions = ("pitch_class", "contour")

    def lengths(**changes):
        found = patterns(tune, dimensions=dimensions, **changes)
        figure = {"pitch_class": 8, "contour": 1}
        return [len(p.description) for p in found if figure in p.description and not p.cyclic]

    assert max(lengths()) > 10
    assert max(lengths(cycles=True)) <= 2


def test_a_cycle_is_described_by_what_all_its_rounds_share():
    found = patterns(
        line([67, 72, 75] * 3 + [68, 72, 75] * 3), dimensions=("pitch", "contour"), cycles=True
    )
    (cycle,) = [pattern for pattern in found if pattern.cyclic]
    assert [step.get("pitch") for step in cycle.description] == [None, 72, 75]


def test_an_ostinato_without_cycles_is_refused_before_anything_is_listed():
    with pytest.raises(ValueError, match="cycles for an ostinato"):
        words("ABC" * 400)


def test_a_cycle_of_weak_steps_that_ends_leaves_no_empty_pattern():
    rng = random.Random(1)
    tune = line(rng.choices(range(60, 64), k=40), rng.choices([0.25, 0.5], k=40))
    found = patterns(tune, dimensions=("contour", "rhythm"), cycles=True)
    assert any(pattern.cyclic for pattern in found)
    assert all(any(pattern.description) for pattern in found if not pattern.cyclic)
