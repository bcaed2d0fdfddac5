import asyncio
import errno
import os
import shutil
from contextlib import AsyncExitStack
from types import SimpleNamespace

import mido
import pytest

from motivic import Config
from motivic_stream import MotivicError
from motivic_stream.midi.files import read_midi
from motivic_stream.storage import recorder, take_writer
from motivic_stream.storage.growing_midi import GrowingMidi
from motivic_stream.storage.recorder import Recorder
from motivic_stream.storage.take_log import TakeLogEncoder, Tally
from tests.servers import until
from tests.stream.samples import played

ON, OFF, PEDAL = b"\x90\x3c\x50", b"\x80\x3c\x00", b"\xb0\x40\x7f"
MPE = [b"\xb0\x65\x00", b"\xb0\x64\x06", b"\xb0\x06\x0f"]


def record(folder, messages, source="piano"):
    async def run():
        async with Recorder(folder, Config()) as tape:
            for t, message in messages:
                tape.record(source, message, t)

    asyncio.run(run())
    return takes(folder)


def takes(folder):
    return [read_midi(path) for path in sorted(folder.iterdir())]


def test_what_was_played_comes_back_timed_from_its_first_message(tmp_path):
    noise = [b"\xf8", b"\xfe", b"\xf0\x01", b"", b"\x90\x3c", b"\x90\xff\x01", b"\x01\x02"]
    music = [(t + 3e6, message) for t, message in played()]
    [take] = record(tmp_path, [*music[:5], *((3e6, message) for message in noise), *music[5:]])
    assert take == [(round(t, 6), message) for t, message in played()]


def test_nothing_is_overwritten_and_no_name_leaves_the_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(take_writer.time, "strftime", lambda _: "same-second")
    record(tmp_path, [(0, ON)], "../up")
    assert record(tmp_path, [(0, ON), (1, OFF)], "../up") == [[(0, ON)], [(0, ON), (1, OFF)]]


def test_a_file_after_a_long_pause_begins_with_the_pedal_and_the_mpe_zone(tmp_path):
    setup = [(0, message) for message in [*MPE, PEDAL]]
    take = [*setup, (0, ON), (1, OFF)]
    assert record(tmp_path, [*take, (40_000, ON), (40_001, OFF)]) == [take, take]


def test_a_long_file_ends_between_phrases(tmp_path, monkeypatch):
    monkeypatch.setattr(take_writer, "FULL_LENGTH", 1)
    assert [len(take) for take in record(tmp_path, played(rest=2.5))] == [16, 16, 16]


def test_a_large_file_ends_even_with_no_pause(tmp_path, monkeypatch):
    monkeypatch.setattr(take_writer, "FULL_SIZE", 100)
    tape = take_writer.TakeWriter(tmp_path, "piano", Config())
    for second in range(40):
        tape.write([(second, ON), (second + 0.5, OFF)])
    tape.close()
    assert len(takes(tmp_path)) > 3
    assert [message for take in takes(tmp_path) for _, message in take] == [ON, OFF] * 40


def test_a_kill_at_any_byte_leaves_a_file_with_all_earlier_notes(tmp_path):
    file, counts = GrowingMidi(tmp_path / "take.mid", 0), []
    write = file._write

    def write_and_read(at, data):
        # A write within a page is all or nothing; a longer one may stop anywhere.
        for size in range(1, len(data) + 1) if len(data) > 4 else [len(data)]:
            write(at, data[:size])
            counts.append(len(read_midi(file.path)))
            assert sum(not m.is_meta for m in mido.MidiFile(file.path)) == counts[-1]

    file._write = write_and_read
    [cues] = TakeLogEncoder().meta_events([Tally()])
    for batch in ([(0, ON), (1.6303, OFF), (1.7, cues)], [(2, ON), (3, OFF)]):
        for t, message in batch:
            file.add(t, message)
        file.write()
    file.close()
    assert counts == sorted(counts) and counts[-1] == 4
    kinds = [message.type for message in mido.MidiFile(file.path).tracks[0]]
    assert kinds.index("end_of_track") == len(kinds) - 1


def test_a_lost_input_ends_the_notes_in_the_recording(tmp_path):
    async def run():
        async with Recorder(tmp_path, Config()) as tape:
            tape.record("piano", b"\x93\x3c\x50", 0)
            tape.release_all("piano", 1)

    asyncio.run(run())
    assert takes(tmp_path)[0][-1] == (1, b"\x83\x3c\x00")


@pytest.mark.parametrize("fault", ["nearly full", "failing"])
def test_recording_pauses_while_the_disk_is_unfit(tmp_path, monkeypatch, caplog, fault):
    def failing(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    async def run():
        async with Recorder(tmp_path, Config()) as tape:
            tape.record("piano", ON, 0)
            await until(lambda: any(path.stat().st_size > 26 for path in tmp_path.iterdir()))
            await until(lambda: takes(tmp_path) == [[(0, ON)]])
            with monkeypatch.context() as patch:
                if fault == "failing":
                    patch.setattr(os, "fsync", failing)
                else:
                    patch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
                for count in range(1, 5):
                    tape.record("piano", ON, count)
                    await until(lambda count=count: tape.dropped["recorder_unwritten"] == count)
            tape.record("piano", OFF, 9)

    monkeypatch.setattr(recorder, "WRITE_PAUSE", 0.01)
    asyncio.run(run())
    assert takes(tmp_path) == [[(0, ON)], [(0, ON), (0, OFF)]]
    assert caplog.text.count("cannot record") == 1


@pytest.mark.parametrize("name", ["take.mid", "file", "file/below"])
def test_a_place_that_is_no_folder_is_refused(tmp_path, name):
    (tmp_path / "file").write_text("mine")
    with pytest.raises(MotivicError, match="into"):
        Recorder(tmp_path / name, Config())


def test_every_gesture_is_kept_and_those_before_the_first_note_too(tmp_path):
    gestures = [b"\xb0\x07\x50", b"\xf0\x7e\x7f\x09\x03\xf7", b"\xb0\x02\x10", b"\xb0\x02\x30", ON]
    gestures += [b"\xe0\x00\x50", b"\xd0\x40", b"\xa0\x3c\x22", OFF]
    take = [(k / 4, message) for k, message in enumerate(gestures)]
    assert record(tmp_path, take) == [take]


@pytest.mark.parametrize(
    "take",
    [
        [(0, ON), (900, b"\x90\x43\x50"), (901, b"\x80\x43\x00"), (5000, OFF)],
        [(0, PEDAL), (1, ON), (2, OFF), (900, b"\xb0\x40\x00")],
    ],
)
def test_a_drone_is_not_cut(tmp_path, take):
    assert record(tmp_path, take) == [take]


def test_a_key_that_is_held_all_night_is_struck_again_in_the_next_file(tmp_path):
    setup = [(0, b"\xe0\x00\x50"), (0, ON)]
    assert record(tmp_path, [*setup, (30_000, OFF)]) == [[*setup, (0, OFF)]] * 2


def test_an_end_that_could_not_be_written_is_an_error(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    with pytest.raises(MotivicError, match=r"not recorded.*free"):
        record(tmp_path, [(0, ON)])


@pytest.mark.parametrize("lost", [False, True])
def test_a_key_that_came_up_while_the_disk_was_full_is_not_struck_again(
    tmp_path, monkeypatch, lost
):
    async def run():
        tape = Recorder(tmp_path, Config())
        tape.record("piano", ON, 0)
        tape.release_all("piano", 1) if lost else tape.record("piano", OFF, 1)
        tape.record("piano", PEDAL, 2)
        async with AsyncExitStack() as stack:
            with monkeypatch.context() as patch:
                patch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
                await stack.enter_async_context(tape)
                await until(lambda: tape.dropped["recorder_unwritten"])
            tape.record("piano", b"\x90\x43\x50", 9)

    asyncio.run(run())
    assert takes(tmp_path) == [[(0, PEDAL), (0, b"\x90\x43\x50")]]
