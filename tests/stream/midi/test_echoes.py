from time import perf_counter

import pytest

from motivic_stream.midi import echoes
from motivic_stream.midi.echoes import LONGEST_ECHO, EchoFilter, expect_echo


@pytest.fixture
def passed(monkeypatch):
    """Gives those of the messages that one input takes for playing."""
    monkeypatch.setattr(echoes, "_sent", {})
    now, input = perf_counter(), EchoFilter()
    return lambda *messages, t=now: [m for m in messages if not input.is_echo(m, t)]


@pytest.mark.parametrize("off", [[0x80, 36, 0], [0x80, 36, 64], [0x90, 36, 0]])
def test_a_cue_is_dropped_with_its_end_however_that_is_written(passed, off):
    expect_echo((0x90, 36, 127))
    assert passed([0x90, 36, 127], off, off) == [off]


def test_the_players_own_notes_and_releases_pass(passed):
    for message in (0x90, 36, 127), (0x80, 36, 0), (0xB0, 64, 0):
        expect_echo(message)
    playing = [0x90, 36, 126], [0x91, 36, 127], [0x80, 36, 0], [0xB0, 64, 0], [0xF8], [0x90]
    assert passed(*playing) == list(playing)


def test_only_what_comes_soon_after_is_an_echo(passed):
    expect_echo((0xFA,))
    assert not passed([0xFA])
    assert passed([0xFA], t=perf_counter() + LONGEST_ECHO)
