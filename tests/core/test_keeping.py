"""What outlasts a visitor, a reset and a restart."""

import random

import pytest

from motivic import Analyzer, Config
from motivic.commands import Undo
from motivic.motives import MotiveSettings
from tests.benchmarks import music
from tests.benchmarks.corpus import messages

TUNE = ((0, 60), (0.5, 64), (1, 67), (1.25, 66))
OTHER = ((0, 72), (0.5, 71), (1, 65))


def play(analyzer, seeds, start=0.0):
    """Each seed's tune three times, and then a long quiet. Returns the catalog before the quiet."""
    for seed in seeds:
        for _ in range(3):
            for t, message in messages(music.row(music.wander(random.Random(seed), 16))):
                analyzer.feed(message, start + t)
            start += 12
    catalog = analyzer.catalog()
    analyzer.advance(start + 100)
    return catalog


def ids(catalog):
    return {motive.id for motive in catalog.motives}, {section.id for section in catalog.sections}


@pytest.mark.parametrize("size", [1000, 2])
def test_an_idle_reset_forgets_only_what_the_visitor_added(size):
    rehearsed = play(Analyzer(), range(3))
    gallery = Analyzer(Config(idle_reset=90, motives=MotiveSettings(catalog_size=size)))
    gallery.restore(rehearsed)
    visited = play(gallery, [1, 7, 8, 9])
    assert all(now > then > set() for now, then in zip(ids(visited), ids(rehearsed), strict=True))
    assert ids(gallery.catalog()) == ids(rehearsed)


def test_each_undo_takes_back_one_reset():
    analyzer = Analyzer()
    first = play(analyzer, [1])
    analyzer.reset(200)
    second = play(analyzer, [2], 200)
    analyzer.reset(400)
    analyzer.obey(Undo(), 400)
    assert ids(analyzer.catalog()) == ids(second)
    analyzer.obey(Undo(), 400)
    assert ids(analyzer.catalog())[0] == ids(first)[0] | ids(second)[0]


def restarted(analyzer, **themes):
    again = Analyzer()
    again.restore(analyzer.catalog())
    for name, notes in themes.items():
        again.teach(name, notes)
    return again


def names(analyzer):
    return {motive.id: motive.name for motive in analyzer.catalog().motives}


def test_a_taught_motive_keeps_its_id_however_it_is_renamed():
    first = restarted(Analyzer(), fate=TUNE, call=OTHER)
    assert names(restarted(first, doom=TUNE, call=OTHER)) == {1: "doom", 2: "call"}
    assert names(restarted(first, call=TUNE, fate=OTHER)) == {1: "call", 2: "fate"}
    first.name_motive(1, "hope")
    assert names(restarted(restarted(first, fate=TUNE), fate=TUNE)) == {1: "hope", 2: "call"}
    assert names(restarted(first, fate=TUNE[1:])) == {1: "hope", 2: "call"}


def test_one_tune_may_be_taught_under_two_names():
    first = restarted(Analyzer(), a=TUNE, b=TUNE)
    assert names(first) == names(restarted(first, b=TUNE, a=TUNE)) == {1: "a", 2: "b"}


@pytest.mark.parametrize("mishap", ["reset", "restart"])
def test_a_visitors_motives_are_not_kept_by_an_undo_or_a_restart(mishap):
    rehearsed = play(Analyzer(), [1])
    gallery = Analyzer(Config(idle_reset=900))
    gallery.restore(rehearsed)
    visited = play(gallery, [7])
    if mishap == "reset":
        gallery.reset(200)
        gallery.obey(Undo(), 200)
    else:
        gallery.restart("b")
    assert ids(gallery.catalog()) == ids(visited) != ids(rehearsed)
    gallery.feed((0x90, 60, 80), 300)
    gallery.advance(2000)
    assert ids(gallery.catalog()) == ids(rehearsed)


def test_a_restart_remembers_what_the_instrument_declared():
    analyzer = Analyzer()
    for message in (0xB2, 0, 120), (0xC2, 0):
        analyzer.feed(message, 0)
    analyzer.restart("b")
    analyzer.feed((0x92, 38, 80), 1)
    assert [event.drum for event in analyzer.advance(2) if event.type == "note"] == [True]
