import asyncio
import os

import pytest

from motivic import events
from motivic_stream.outputs.terminal import MAX_WAITING, TerminalView
from tests.servers import until
from tests.stream.samples import boundary, cycle, motive, note

WHEN = {"t": 61.5, "channel": 1}


def beat(t=0.0, bpm=120.0, confidence=1.0):
    source = note().source
    return events.Beat(source=source, t=t, number=3, bpm=bpm, next=t + 1, confidence=confidence)


def shown(said, ends=os.pipe):
    read, write = ends()

    async def show():
        async with TerminalView(write) as view:
            view.send(said)

    asyncio.run(show())
    try:
        return os.read(read, 1 << 16).decode()
    finally:
        os.close(read)
        os.close(write)


def test_a_pipe_gets_a_plain_line_for_each_cue_and_nothing_for_the_rest():
    quiet = [note(), boundary(level="segment"), motive("begun"), motive("abandoned")]
    assert shown([*quiet, boundary(**WHEN), motive("completed", **WHEN), cycle("ended")]) == (
        "  1:01.5  Phrase      begins on C4\n"
        "  1:01.5  Motive 7    3 times     C4  down a fourth\n"
        "833:20:00.0  Ostinato    ended       3 notes, 8 rounds  (channel 2)\n"
    )


def test_a_tempo_gets_a_line_once_it_is_sure_and_when_it_has_changed():
    beats = [beat(0, 90, confidence=0.2), beat(1, 120), beat(2, 60), beat(30, 125), beat(31, 60)]
    assert shown(beats) == (
        "  0:01.0  Tempo       120 beats a minute\n  0:31.0  Tempo       60 beats a minute\n"
    )


def test_pads_are_named_on_whichever_channel_is_a_drum_part_at_the_time():
    said = []
    for channel, drum in ((3, True), (10, False), (3, False)):
        said += [note(38, channel=channel, drum=drum), boundary(pitch=38, channel=channel)]
    assert [line.split()[4] for line in shown(said).splitlines()] == ["snare", "D2", "D2"]


def test_names_stay_text_and_sources_are_told_apart():
    text = shown([boundary(), motive("discovered", name="a\x1b[2J", source="b\nc")])
    assert "\x1b" not in text
    assert 'b\\nc  Motive 7 "a\\x1b[2J"' in text


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="this system has no pseudo-terminals")
def test_a_terminal_also_gets_the_beat_the_chord_and_the_tune(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    read, write = os.openpty()
    chord = events.Chord(source=note().source, t=0, root=0, triad="maj", bass=4, name="C/E")

    async def show():
        async with TerminalView(write) as view:
            view.send([beat(confidence=0), chord, note(60), note(40, line=None), note(67)])
            return await asyncio.to_thread(os.read, read, 1 << 16)

    assert b"120 bpm 3   C/E         C4 G4" in asyncio.run(show())
    os.close(read)
    os.close(write)


def test_a_reader_that_stalls_or_leaves_holds_nothing_up():
    read, write = os.pipe()

    async def flood():
        async with TerminalView(write) as view:
            # Far more than a pipe holds, never more than the queue does at once.
            while not view.dropped["terminal_stalled"]:
                view.send([boundary()] * (MAX_WAITING // 2))
                await asyncio.sleep(0.06)
            os.close(read)
            await until(lambda: view.dropped["terminal_closed"])

    asyncio.run(flood())
    os.close(write)
