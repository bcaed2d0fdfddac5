import random
from collections import Counter

import pytest

from motivic_stream.sources.inlet import Timestamper
from motivic_stream.sources.sink import Gate


@pytest.mark.parametrize("device_speed", [0.9998, 1, 1.0002])
def test_stamps_keep_the_drivers_rhythm_and_never_drift(device_speed):
    rng, stamper, errors = random.Random(0), Timestamper(), []
    for i in range(40_000):
        played = i * 0.25
        late = rng.choice((0, 0.001, 0.02)) if i else 0
        errors.append(stamper.stamp(0.25 * device_speed, played + late) - played)
    assert max(map(abs, errors)) < 0.01
    assert abs(errors[-1]) < 0.005


def test_a_delta_repeated_within_a_packet_does_not_reach_the_future():
    stamper = Timestamper()
    assert [stamper.stamp(2, now) for now in (10, 12, 12, 12)] == [10, 12, 12, 12]


def test_a_chord_that_is_handed_over_late_keeps_the_drivers_time():
    stamper = Timestamper()
    arrivals = [(0, 1), (0.5, 1.516), (0, 1.531), (0, 1.547), (0.5, 2.016)]
    stamps = [stamper.stamp(delta, now) for delta, now in arrivals]
    assert stamps == pytest.approx([1, 1.5, 1.5, 1.5, 2], abs=0.002)


def test_a_driver_with_no_deltas_still_keeps_time():
    stamper = Timestamper()
    assert [stamper.stamp(0, now) for now in (1, 1.1, 1.2)] == [1, 1.1, 1.2]


def test_every_gesture_is_let_in_and_a_bulk_dump_is_counted():
    gate = Gate(100, dropped := Counter())
    gestures = [0xE0, 0, 64], [0xD0, 9], [0xA0, 60, 9], [0xF0, 0x43, *bytes(6), 0xF7]
    assert all(gate.admits(message, 0) for message in gestures)
    assert not any(gate.admits(message, 0) for message in ([], [0xFE], [0xF0, *bytes(200), 0xF7]))
    assert +dropped == {"long_sysex": 1}


def test_a_flood_of_knobs_and_clock_uses_up_no_note():
    gate = Gate(100, dropped := Counter())
    assert sum(gate.admits(m, 0.5) for m in [[0xF8], [0xB0, 1, 0]] * 500) == 100
    assert sum(gate.admits(m, 0.6) for m in [[0x90, 60, 1], [0xB0, 64, 0]] * 500) == 100
    assert gate.admits([0x90, 60, 1], 1.5)
    assert dropped["input_rate"] == 1800
