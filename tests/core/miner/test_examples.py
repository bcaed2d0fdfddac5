"""The worked examples in the docstrings of `miner/`, `descriptions/` and `motives/cells.py`."""

from collections import Counter

from msgspec.structs import replace

from motivic.miner import Construct, Miner, MinerSettings, places_of
from motivic.miner.continuations import continuations_of
from motivic.motives.cells import ended_pattern
from tests.core.miner.tunes import EXHAUSTIVE, letters, line


def mined(notes, *dimensions, **changes):
    miner = Miner(MinerSettings(dimensions=dimensions, **EXHAUSTIVE | changes), Counter())
    return miner.memory, [miner.hear(note) for note in notes][-1]


def test_a_note_is_described():
    _, voice = mined(line([60, 62, 65], [0.5, 1, 1]), *MinerSettings().dimensions)
    description = dict(voice.notes[-1].description)
    assert description == {"interval": 3, "diatonic_interval": 2, "contour": 1, "rhythm": 1}


def test_only_closed_constructs_are_kept():
    def lengths(text):
        constructs = mined(letters(text), "pitch")[1].constructs[-1]
        return {tuple(places_of(places)): each.length for places, each in constructs.items()}

    assert lengths("ABCBDA") == {(1,): 1}
    assert lengths("ABCBDAB") == {(2,): 2, (4, 2): 1}
    assert lengths("ABCDAB") == {(2,): 2}


def test_an_item_that_adds_no_places_is_no_continuation_of_its_own():
    memory, _ = mined(line([60, 62, 67, 69]), "interval", "contour")
    description = ("interval", 2), ("contour", 1)
    found = continuations_of(description, memory, limit_weak=False)
    assert [(each.step(description), set(places_of(each.places))) for each in found] == [
        (description, {2, 4}),
        (description[1:], {2, 3, 4}),
    ]


def test_a_cell_must_be_surprising_enough():
    memory, voice = mined(line(range(60, 70)), "pitch")
    memory.size = 1024
    construct = Construct(15.0, 3, 0, False, False, None)
    voice.constructs[-2] = {0b1111000: construct}
    assert ended_pattern(memory, voice) is None
    voice.constructs[-2] = {0b1111000: replace(construct, bits=15.2)}
    assert len(ended_pattern(memory, voice).ends) == 5
