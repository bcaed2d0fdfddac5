import random

import pytest

from motivic.phrases.arrival import Arrival
from motivic.phrases.segmenter import ATTRIBUTES, PITCH, Segmenter
from motivic.phrases.threshold import WINDOW_NOTES, Threshold


def segmenter_after(*arrivals):
    segmenter = Segmenter()
    for index, fields in enumerate(arrivals, 1):
        segmenter.hear(Arrival(index, 0.0, 60, **{"wait": 0.25, "pulse": 0.25} | fields))
    return segmenter


@pytest.mark.parametrize("skew", [0.3, 1, 3, 10])
def test_the_threshold_keeps_15_to_45_percent_as_candidates(skew):
    rng, threshold = random.Random(0), Threshold()
    changes = [round(1e15 * rng.random() ** skew) for _ in range(300)]
    for heard, change in enumerate(changes, 1):
        threshold.weigh(change)
        if heard >= WINDOW_NOTES:
            above = sum(c > threshold.level for c in changes[heard - WINDOW_NOTES : heard])
            assert 9 <= above <= 28


def test_the_threshold_is_the_standard_deviation_while_that_is_in_the_band():
    threshold = Threshold()
    weights = [threshold.weigh(change) for change in (0, 0, 0, 0, 0, 0, 0, 10, 10, 7)]
    assert threshold.level == pytest.approx(4.196, abs=0.001)
    assert weights[-1] == pytest.approx((7 - 4.196) / (10 - 4.196), abs=0.001)


def test_a_static_attribute_has_no_weight():
    threshold = Threshold()
    assert not any(threshold.weigh(250) for _ in range(100))


def test_even_notes_have_no_boundary_and_a_rest_opens_one():
    even = [{"interval": 1}] * 12
    assert not segmenter_after(*even).opens
    segmenter = segmenter_after(*even, {"interval": 1, "wait": 1.0, "rest": 0.75})
    assert segmenter.opens
    assert segmenter.strength > 0.5
    assert segmenter.shares() == dict.fromkeys(ATTRIBUTES, 0) | {"onset": 0.5, "offset": 0.5}


def test_a_leap_weighs_more_when_it_ends_a_long_run():
    leap = {"interval": -9}
    after_run = segmenter_after(*[{"interval": 2}] * 10, leap)
    after_zigzag = segmenter_after(*[{"interval": -2}, {"interval": 2}] * 5, leap)
    assert after_run.weights[PITCH] > after_zigzag.weights[PITCH] == 1


def test_a_gap_weighs_more_the_longer_there_was_none():
    gap, note = {"wait": 1.0}, {}
    soon = segmenter_after(*[note] * 12, gap, note, gap)
    late = segmenter_after(*[note] * 4, gap, *[note] * 9, gap)
    assert sum(late.weights) > sum(soon.weights)
