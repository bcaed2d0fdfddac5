import math
import random

import msgspec
import pytest

from motivic_stream.outputs.cue_board import CueBoard
from motivic_stream.outputs.cue_settings import CueRule, CueSettings
from tests.stream.samples import boundary, cycle, levels, marker, motive


def hear(board, *said, now=0):
    return [message for event in said for message in board.hear(event, now)]


def test_a_trigger_is_a_short_note_as_loud_as_it_is_strong():
    board = CueBoard(CueSettings(channel=3))
    assert hear(board, boundary(level="segment"), boundary(strength=1)) == [(0x92, 36, 127)]
    assert (board.deadline, list(board.advance(0.05))) == (0.1, [])
    assert list(board.advance(0.1)) == [(0x82, 36, 0)]
    assert hear(board, boundary(strength=0)) == [(0x92, 36, 1)]


def test_begun_is_held_until_the_last_motive_under_way_is_closed():
    board = CueBoard(CueSettings())
    hear(board, motive("begun", id=1), motive("begun", id=2))
    assert list(board.advance(1000)) == hear(board, motive("abandoned", id=1)) == []
    assert hear(board, motive("completed", id=2)) == [(0x80, 39, 0), (0x90, 40, 95)]


def test_a_marker_can_have_a_note_of_its_own():
    rules = CueRule(on="marker", note=42), CueRule(on="marker", marker="Coda", note=60)
    board = CueBoard(CueSettings(rules=rules))
    assert hear(board, marker("Trio")) == [(0x90, 42, 127)]
    assert hear(board, marker("Coda"))[-1] == (0x90, 60, 127)


def test_a_new_run_ends_what_its_source_had_begun():
    board = CueBoard(CueSettings())
    hear(board, motive("begun", source="other"), cycle("started"))
    assert hear(board, boundary(level="segment", run="new")) == [(0x80, 41, 0)]


def test_levels_are_sent_when_they_change():
    board = CueBoard(CueSettings())
    assert [value for *_, value in hear(board, levels())] == [127, 64, 32, 32]
    assert hear(board, levels(density=99)) == [(0xB0, 105, 127)]


def test_of_several_players_the_highest_level_is_sent():
    board = CueBoard(CueSettings(rules=(CueRule(on="loudness", controller=7),)))
    said = levels(loudness=1), levels(channel=3), levels(loudness=0), levels(channel=3, loudness=0)
    assert [value for *_, value in hear(board, *said)] == [127, 32, 0]


def test_a_rule_can_pick_a_named_motive_and_a_source():
    rule = CueRule(on="completed", motive="fate", source="piano", controller=20, channel=16)
    board = CueBoard(CueSettings(rules=(rule,)))
    assert hear(board, motive("completed"), motive("completed", name="fate", source="x")) == []
    assert hear(board, motive("completed", name="fate")) == [(0xBF, 20, 127)]
    assert list(board.advance(1)) == [(0xBF, 20, 0)]


@pytest.mark.parametrize("seed", range(20))
def test_ons_and_offs_alternate_and_nothing_is_left_on(seed):
    rng, board, sent = random.Random(seed), CueBoard(CueSettings()), []
    phases = ("discovered", "begun", "completed", "abandoned")
    choices = [boundary(), cycle("started"), cycle("changed"), cycle("ended")]
    choices += [motive(phase, id=id) for phase in phases for id in (1, 2)]
    for step in range(200):
        sent += [*board.advance(step / 25), *board.hear(rng.choice(choices), step / 25)]
    sent += board.advance(math.inf)
    for pitch in (36, 38, 39, 40, 41):
        statuses = [status for status, number, _ in sent if number == pitch]
        assert statuses == [0x90, 0x80] * max(1, len(statuses) // 2)


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ({"on": "phrase"}, "either"),
        ({"on": "phrase", "note": 1, "controller": 1}, "either"),
        ({"on": "density", "note": 1}, "steady"),
        ({"on": "phrase", "note": 1, "motive": "fate"}, "phase"),
        ({"on": "phrase", "note": 128}, "127"),
        ({"on": "prase", "note": 1}, "prase"),
    ],
)
def test_a_rule_that_makes_no_sense_is_refused(rule, cause):
    with pytest.raises(msgspec.ValidationError, match=cause):
        msgspec.convert({"rules": [rule]}, CueSettings)
