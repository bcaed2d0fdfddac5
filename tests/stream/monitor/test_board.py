import json
import random

import msgspec

from motivic_stream.monitor import board as limits
from motivic_stream.monitor.board import Board, Reader
from tests.stream.samples import note


def seqs(frame):
    return [json.loads(bytes(event))["seq"] for event in frame.events]


def test_a_reader_gets_every_event_in_order_or_is_told_to_start_over(monkeypatch):
    monkeypatch.setattr(limits, "HISTORY_BYTES", 5000)
    rng, board = random.Random(1), Board()
    reader, sent, seen, restarts = Reader(board, "piano"), 0, [], 0
    for _ in range(500):
        count = rng.randint(1, 12)
        board.feed("piano").add([note(seq=sent + i) for i in range(count)])
        sent += count
        if rng.random() < 0.3:
            frame = reader.read()
            seen = seqs(frame) if frame.fresh else seen + seqs(frame)
            restarts += frame.fresh
            assert seen == list(range(seen[0], sent))
            assert sum(map(len, frame.events)) <= 5000
    assert 1 < restarts < 100


def test_nothing_is_sent_twice():
    board = Board()
    reader = Reader(board, None)
    assert reader.read().source is None
    board.feed("piano").state["input"] = msgspec.Raw(b"{}")
    assert list(reader.read().state) == ["input"]
    assert reader.read() is None
    board.feed("piano").add([note()])
    assert reader.read().state == {}
    board.feed("piano").status = "offline"
    assert reader.read().sources == {"piano": "offline"}


def test_with_no_choice_a_page_stays_with_a_source_until_it_falls_quiet():
    board = Board()
    following, fixed = Reader(board, None), Reader(board, "a")
    board.feed("a").add([note()])
    assert following.read().source == "a"
    board.feed("b").add([note()])
    assert following.read().source == "a"
    board.feed("a").played_at -= limits.FOLLOW_AFTER_SECONDS
    frame = following.read()
    assert (frame.source, frame.fresh, fixed.read().source) == ("b", True, "a")


def test_a_flood_of_names_does_not_push_out_a_source_that_plays():
    board = Board()
    board.feed("piano").add([note()])
    for number in range(1000):
        board.feed(f"idle {number}")
    assert len(board.feeds) == limits.MAX_SOURCES
    assert "piano" in board.feeds


def test_a_source_that_a_broker_still_calls_online_falls_silent():
    board = Board()
    board.broker_connected = True
    reader = Reader(board, None)
    board.feed("piano").heard_at -= limits.SILENT_SECONDS + 1
    assert reader.read().sources == {"piano": "silent"}
    board.feed("piano").add([note()])
    assert reader.read().sources == {"piano": "online"}
