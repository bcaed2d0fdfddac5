import asyncio
import errno
import json
import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from motivic import Analyzer
from motivic.catalog import Catalog, KnownMotive
from motivic_stream import MotivicError
from motivic_stream.storage import memory
from motivic_stream.storage.memory import Memory
from motivic_stream.storage.memory_file import read
from tests.servers import until, wait_for
from tests.stream.samples import played

VERSION_1 = Path(__file__).with_name("memory-v1.json")
VERSION_2 = Path(__file__).with_name("memory-v2.json")
CATALOG = Catalog(
    next_id=2,
    motives=(KnownMotive(id=1, name="é", notes=((0, 60), (1, 62), (2, 64)), count=2, salience=1),),
)


@pytest.fixture
def path(tmp_path):
    return Path(shutil.copy(VERSION_1, tmp_path / "memory.json"))


def check(catalog):
    Analyzer().restore(catalog)


def keep(path, **catalogs):
    async def run():
        async with Memory(path, check) as held:
            for source, catalog in catalogs.items():
                held.retain(source, catalog)

    asyncio.run(run())


def holds(new, old):
    """Whether it has all that the old one had, whatever fields it has gained."""
    if isinstance(old, dict):
        return all(holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return all(map(holds, new, old, strict=True))
    return new == old


def test_version_2_opens_whole(tmp_path):
    keep(tmp_path / "new.json", **read(VERSION_2))
    assert holds(json.loads((tmp_path / "new.json").read_text()), json.loads(VERSION_2.read_text()))


@pytest.mark.parametrize("source", ["piano", "pads"])
def test_version_1_opens_whole_and_becomes_version_2(path, source):
    stored = json.loads(VERSION_1.read_text())["sources"][source]
    keep(path, **{source: restored(path, source).catalog()})
    saved = json.loads(path.read_text())
    assert saved["motivic_memory"] == 2
    for motive in saved["sources"][source]["motives"]:
        assert len(motive["lengths"]) == len(motive["notes"])
    assert holds(saved["sources"][source], stored)


def restored(path, source="piano"):
    async def run():
        async with Memory(path, check) as held:
            analyzer.restore(held.recall(source))

    analyzer = Analyzer(source=source)
    asyncio.run(run())
    return analyzer


def test_a_motive_of_version_1_is_recognised_at_once(path):
    analyzer = restored(path)
    said = [event for t, message in played([4]) for event in analyzer.feed(message, t)]
    *_, last = (event for event in said + analyzer.finish() if event.type == "motive")
    assert (last.id, last.name, last.phase, last.count) == (5, "call", "completed", 5)
    assert analyzer.catalog().next_id == 12


def test_a_motive_that_cannot_be_played_is_refused_before_its_source_comes(path):
    path.write_text(path.read_text().replace(",60]", ",600]"))
    with pytest.raises(MotivicError, match=r"damaged.*'piano'.*pitch"):
        keep(path)
    assert ",600]" in path.read_text()


def test_other_sources_a_link_and_the_permissions_are_kept(path, tmp_path):
    path.chmod(0o600)
    (link := tmp_path / "link").symlink_to(path)
    keep(link, piano=CATALOG)
    assert read(path) == {"piano": CATALOG, "pads": read(VERSION_1)["pads"]}
    assert link.is_symlink() and path.stat().st_mode & 0o777 == 0o600


def test_a_file_saved_by_notepad_is_read(path):
    path.write_text(path.read_text().replace(",", ",\r\n"), encoding="utf-8-sig")
    assert read(path) == read(VERSION_1)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (VERSION_1.read_bytes()[:200], "damaged"),
        (VERSION_1.read_bytes().replace(b'"id":5', b'"id":"5"'), r"motives\[0\]\.id"),
        (b"", "damaged"),
        (b"MThd\xff\xfe", "not a memory file"),
        (b'{"name": "package"}', "not a memory file"),
        (b'{"a":' + b"[" * 100_000, "damaged"),
        (b'{"motivic_memory": 3, "sources": []}', "newer"),
    ],
    ids=range(7),
)
def test_a_damaged_or_newer_file_is_reported_and_left(path, data, cause):
    path.write_bytes(data)
    with pytest.raises(MotivicError, match=cause):
        keep(path, piano=CATALOG)
    assert path.read_bytes() == data
    assert list(path.parent.iterdir()) == [path]


def test_a_slow_disk_does_not_hold_up_the_caller(path, monkeypatch):
    disk, write = threading.Event(), memory.write
    monkeypatch.setattr(memory, "write", lambda *args: disk.wait() and write(*args))

    async def run():
        async with Memory(path, check) as held:
            for number in range(1, 101):
                held.retain("piano", Catalog(next_id=number))
                await asyncio.sleep(0)
            disk.set()
        assert not held.dropped

    asyncio.run(run())
    assert read(path)["piano"].next_id == 100


def test_a_full_disk_keeps_the_old_save_and_is_tried_again(path, monkeypatch, caplog):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    async def run():
        async with Memory(path, check) as held:
            with monkeypatch.context() as patch:
                patch.setattr(os, "fsync", full)
                held.retain("piano", CATALOG)
                await until(lambda: held.dropped["memory_failed_saves"] > 3)
                assert path.read_bytes() == VERSION_1.read_bytes()
            await until(lambda: read(path)["piano"].motives == CATALOG.motives)

    monkeypatch.setattr(memory, "SAVE_PAUSE", 0.01)
    asyncio.run(run())
    assert caplog.text.count("No space left") == 1


SAVER = """
import asyncio, itertools, sys
from motivic.catalog import Catalog
from motivic_stream.storage import memory
memory.SAVE_PAUSE = 0
async def main():
    async with memory.Memory(sys.argv[1], id) as held:
        for number in itertools.count(1):
            held.retain("busy", Catalog(next_id=number))
            await asyncio.sleep(0.0001)
asyncio.run(main())
"""


def test_a_second_process_is_refused_and_a_kill_leaves_a_whole_unlocked_file(path):
    seen = set()
    with subprocess.Popen([sys.executable, "-c", SAVER, path]) as saver:
        try:
            # Each read sees what a kill at that moment would leave.
            wait_for(lambda: seen.add(read(path).get("busy")) or len(seen) > 20)
            with pytest.raises(MotivicError, match="another Motivic"):
                keep(path)
        finally:
            saver.kill()
    keep(path, more=CATALOG)
    assert set(read(path)) == {"piano", "pads", "busy", "more"}


def test_a_last_save_that_fails_is_an_error(path):
    (path.parent / ".memory.json.draft").mkdir()
    with pytest.raises(MotivicError, match="the last save"):
        keep(path, piano=CATALOG)
    assert path.read_bytes() == VERSION_1.read_bytes()


def test_many_resets_keep_few_copies_and_always_the_largest(path):
    async def run():
        async with Memory(path, check) as held:
            held.keep_copy("piano", held.recall("piano"))
            for _ in range(15):
                await held.save()
                held.keep_copy("piano", CATALOG)

    asyncio.run(run())
    first, *others = sorted(path.parent.glob("*before-reset*"))
    assert [c.motives for c in read(first).values()] == [
        c.motives for c in read(VERSION_1).values()
    ]
    assert len(others) == memory.MOST_COPIES


@pytest.mark.parametrize("later", [20, 5000])
def test_a_copy_that_is_put_back_reuses_no_id_that_was_cued_since(path, later):
    def after(ids):
        return Catalog(next_id=ids, next_section_id=ids)

    async def run():
        async with Memory(path, check) as held:
            copy = held.keep_copy("piano", CATALOG)
            await held.save()
            held.retain("piano", after(later))
        return copy

    copy = asyncio.run(run())
    assert read(copy)["piano"].next_id >= later
    keep(path, piano=after(2 * later), newcomer=after(later))
    copy.replace(path)
    piano, newcomer = restored(path).catalog(), restored(path, "newcomer").catalog()
    assert [motive.name for motive in piano.motives] == ["é"]
    assert min(piano.next_id, piano.next_section_id) >= 2 * later and newcomer.next_id >= later
