import random

import pytest

from motivic_stream.sources.inlet import Stamper
from motivic_stream.sources.sink import RateLimit, is_of_use


@pytest.mark.parametrize("device_speed", [0.9998, 1, 1.0002])
def test_stamps_keep_the_drivers_rhythm_and_never_drift(device_speed):
    rng, stamper, errors = random.Random(0), Stamper(), []
    for i in range(40_000):
        played = i * 0.25
        late = rng.choice((0, 0.001, 0.02)) if i else 0
        errors.append(stamper.stamp(0.25 * device_speed, played + late) - played)
    assert max(map(abs, errors)) < 0.01
    assert abs(errors[-1]) < 0.005


def test_a_delta_repeated_within_a_packet_does_not_reach_the_future():
    stamper = Stamper()
    assert [stamper.stamp(2, now) for now in (10, 12, 12, 12)] == [10, 12, 12, 12]


def test_a_driver_with_no_deltas_still_keeps_time():
    stamper = Stamper()
    assert [stamper.stamp(0, now) for now in (1, 1.1, 1.2)] == [1, 1.1, 1.2]


def test_of_system_exclusive_only_a_time_signature_is_let_in():
    assert is_of_use([0xF0, 0x7F, 0x7F, 0x03, 0x02, 4, 3, 2, 24, 8, 0xF7])
    assert not is_of_use([0xF0, 0x43, *bytes(20), 0xF7])
    assert not is_of_use([0xF0])


def test_a_flood_of_knobs_and_clock_uses_up_no_note():
    limit = RateLimit(100)
    assert sum(limit.admits(m, 0.5) for m in [[0xF8], [0xB0, 1, 0]] * 500) == 25
    assert sum(limit.admits(m, 0.6) for m in [[0x90, 60, 1], [0xB0, 64, 0]] * 500) == 100
    assert limit.admits([0x90, 60, 1], 1.5)
