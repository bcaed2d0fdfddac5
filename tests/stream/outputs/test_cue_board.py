import random

import pytest

from motivic_stream.outputs.cues.board import CueBoard
from motivic_stream.outputs.cues.rules import CueRule
from motivic_stream.outputs.cues.settings import DEFAULT_MIDI_RULES, CueSettings
from tests.stream.samples import boundary, cycle, levels, marker, motive, presence


def board_of(*rules, **settings):
    return CueBoard(rules or DEFAULT_MIDI_RULES, CueSettings(**settings))


def hear(board, *said, now=0):
    return [message for event in said for message in board.hear(event, now)]


def test_a_trigger_is_a_short_note_as_loud_as_it_is_strong():
    board = board_of(channel=3)
    assert hear(board, boundary(level="segment"), boundary(strength=1)) == [(0x92, 36, 127)]
    assert (board.deadline, list(board.advance(0.05))) == (0.1, [])
    assert list(board.advance(0.1)) == [(0x82, 36, 0)]
    assert hear(board, boundary(strength=0)) == [(0x92, 36, 1)]


def test_begun_is_held_until_the_last_motive_under_way_is_closed():
    board = board_of()
    hear(board, motive("begun", id=1), motive("begun", id=2))
    assert list(board.advance(1000)) == hear(board, motive("abandoned", id=1)) == []
    assert hear(board, motive("completed", id=2)) == [(0x80, 39, 0), (0x90, 40, 95)]


def test_a_marker_can_have_a_note_of_its_own():
    rules = CueRule(on="marker", note=42), CueRule(on="marker", marker="Coda", note=60)
    board = board_of(*rules)
    assert hear(board, marker("Trio")) == [(0x90, 42, 127)]
    assert hear(board, marker("Coda"))[-1] == (0x90, 60, 127)


def test_a_new_run_ends_what_its_source_had_begun():
    board = board_of()
    hear(board, motive("begun", source="other"), cycle("started"))
    assert hear(board, boundary(level="segment", run="new")) == [(0x80, 41, 0)]


def test_levels_are_sent_when_they_change():
    board = board_of()
    assert [value for *_, value in hear(board, levels())] == [127, 64, 32, 32]
    assert hear(board, levels(density=99)) == [(0xB0, 105, 127)]


def test_of_several_players_the_highest_level_is_sent():
    board = board_of(CueRule(on="loudness", controller=7))
    said = levels(loudness=1), levels(channel=3), levels(loudness=0), levels(channel=3, loudness=0)
    assert [value for *_, value in hear(board, *said)] == [127, 32, 0]


def test_a_rule_can_pick_a_named_motive_and_a_source():
    rule = CueRule(on="completed", motive="fate", source="piano", controller=20, channel=16)
    board = board_of(rule)
    assert hear(board, motive("completed"), motive("completed", name="fate", source="x")) == []
    assert hear(board, motive("completed", name="fate")) == [(0xBF, 20, 127)]
    assert list(board.advance(1)) == [(0xBF, 20, 0)]


@pytest.mark.parametrize("seed", range(20))
def test_ons_and_offs_alternate_and_nothing_is_left_on(seed):
    rng, board, sent = random.Random(seed), board_of(), []
    phases = ("discovered", "begun", "completed", "abandoned")
    choices = [boundary(), cycle("started"), cycle("changed"), cycle("ended")]
    choices += [motive(phase, id=id) for phase in phases for id in (1, 2)]
    for step in range(200):
        sent += [*board.advance(step / 25), *board.hear(rng.choice(choices), step / 25)]
    sent += board.closing()
    for pitch in (36, 38, 39, 40, 41):
        statuses = [status for status, number, _ in sent if number == pitch]
        assert statuses == [0x90, 0x80] * max(1, len(statuses) // 2)


def test_a_rule_can_send_a_program_a_value_or_a_velocity():
    board = board_of(
        CueRule(on="phrase", program=0, channel=2),
        CueRule(on="phrase", controller=20, value=3),
        CueRule(on="phrase", note=60, velocity=9),
    )
    assert board.opening() == [(0x80, 60, 0)]
    assert hear(board, boundary()) == [(0xC1, 0), (0xB0, 20, 3), (0x90, 60, 9)]
    assert list(board.closing()) == [(0x80, 60, 0)]


def test_presence_is_held_until_the_last_player_has_left_even_through_a_new_run():
    board = board_of(CueRule(on="presence", note=1), CueRule(on="absence", source="b", note=2))
    hear(board, presence(True), presence(True, source="b"))
    assert hear(board, boundary(source="b", run="new"), presence(False)) == []
    assert hear(board, presence(False, source="b", run="new")) == [(0x80, 1, 0), (0x90, 2, 127)]


def test_a_level_holds_a_note_while_it_is_above_and_does_not_flutter():
    board = board_of(CueRule(on="density", above=10, note=1))
    sent = [hear(board, levels(density=value)) for value in (10, 20, 9.5, 11, 8, 20)]
    assert sent == [[], [(0x90, 1, 127)], [], [], [(0x80, 1, 0)], [(0x90, 1, 127)]]


def test_of_several_rules_for_one_controller_the_highest_level_is_sent():
    board = board_of(*(CueRule(on="loudness", source=name, controller=7) for name in "ab"))
    said = levels(source="a", loudness=1), levels(source="b"), levels(source="a", loudness=0)
    assert [value for *_, value in hear(board, *said)] == [127, 32]
