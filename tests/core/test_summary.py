"""A piece of any length is summed up in bounded memory."""

import gc
import tracemalloc

import pytest

from motivic import Collector, events, summary

SAME = events.Variation(transposition=0, tempo=1, ornament=0, dimensions=(), similarity=1)


def occurrence(id, start, length=8, salience=0.3, name=None):
    notes = tuple((start + i / 4, 60) for i in range(length))
    how = {"phase": "completed", "count": 2, "salience": salience, "variation": SAME}
    return events.Motive(t=start, channel=1, line=0, id=id, name=name, notes=notes, **how)


@pytest.fixture(autouse=True)
def small(monkeypatch):
    monkeypatch.setattr(summary, "MOST_MOTIVES", 100)
    monkeypatch.setattr(summary, "MOST_NOTES", 2000)
    monkeypatch.setattr(summary, "NOTES_AFTER_PRUNING", 100)


@pytest.mark.parametrize(("length", "ids"), [(4, 10**6), (40, 10**6), (8, 1)])
def test_memory_stops_growing(length, ids):
    def peak(count):
        gc.collect()  # which empties the free lists, whose objects are not traced
        tracemalloc.start()
        try:
            collector = Collector()
            for number in range(count):
                collector.add(occurrence(number % ids, 20.0 * number, length))
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(5000) < 2 * peak(500)


def test_the_named_and_the_best_at_each_scale_outlast_the_pruning():
    collector = Collector()
    collector.add(occurrence(1, 0, salience=0.01, name="call"))
    collector.add(occurrence(2, 20, length=4, salience=0.6))
    collector.add(occurrence(3, 40, length=40, salience=0.9))
    for id in range(4, 1000):
        collector.add(occurrence(id, 20.0 * id, length=60, salience=0.4))
    assert [motive.id for motive in collector.summary(0, 0, 0).motives[:3]] == [1, 3, 2]


def test_every_occurrence_is_kept_until_the_collector_is_full():
    collector = Collector()
    for number in range(250):
        collector.add(occurrence(1, 20.0 * number))
    (motive,) = collector.summary(0, 0, 0).motives
    assert len(motive.occurrences) == len(motive.hearings) == 250
