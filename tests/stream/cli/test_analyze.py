import json
import os
import subprocess
import sys
from argparse import Namespace

import mido
import pytest

from motivic_stream import demo
from motivic_stream.cli.configuring import configure
from tests.pianist import write_midi
from tests.servers import MOTIVIC
from tests.stream.samples import played


@pytest.fixture
def song(tmp_path):
    return write_midi(tmp_path / "song.mid", demo.messages())


def analyze(*args):
    done = subprocess.run([*MOTIVIC, "analyze", *args], capture_output=True, text=True)
    assert "Traceback" not in done.stderr
    return done


def test_a_bad_file_is_named_and_each_other_gets_a_fresh_analyzer(song, tmp_path):
    (tmp_path / "bad.mid").write_text("no music")
    done = analyze("--format", "jsonl", song, tmp_path / "bad.mid", tmp_path / "gone.mid", song)
    assert done.returncode == 1
    assert ["bad.mid" in done.stderr, "gone.mid" in done.stderr] == [True, True]
    said = [json.loads(line) | {"run": ""} for line in done.stdout.splitlines()]
    first, second = said[: len(said) // 2], said[len(said) // 2 :]
    assert first == second
    assert [event["seq"] for event in first] == list(range(len(first)))
    assert (first[-1]["type"], first[-1]["source"]) == ("summary", "song")


def test_the_default_is_a_report_with_note_names(song):
    done = analyze(song)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("song: 0:5")
    assert "C5 E5 D5 C5 G4" in done.stdout


def test_a_named_motive_has_its_name_in_report_and_markers(song, tmp_path):
    tune = [(t, message) for t, message in demo.messages() if message[1] >= 67]
    theme = write_midi(tmp_path / "theme.mid", tune[:14])
    done = analyze(song, "--motive", f"星={theme}", "--markers", tmp_path / "marked.mid")
    assert 'Motive 1 "星": 7 notes' in done.stdout
    assert 'Motive 1 "星"'.encode() in (tmp_path / "marked.mid").read_bytes()


def test_a_file_with_no_notes_gets_every_output(tmp_path):
    empty = write_midi(tmp_path / "empty.mid", [])
    done = analyze(empty, "--html", tmp_path / "out", "--markers", tmp_path / "out")
    assert (done.returncode, done.stdout) == (0, "empty: 0:00.0, 0 notes, 0 phrases, 0 motives\n")
    assert {path.name for path in (tmp_path / "out").iterdir()} == {
        "empty.html",
        "empty.marked.mid",
    }


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_a_name_that_is_not_utf_8(song):
    odd = song.rename(song.with_name(os.fsdecode(b"caf\xe9.mid")))
    assert analyze(odd).stdout.startswith("caf\ufffd: ")
    theme = write_midi(odd.with_suffix(".theme"), demo.messages()[:40])
    said = analyze(odd, "--motive", theme, "--format", "jsonl").stdout.splitlines()
    assert "caf\ufffd" in [json.loads(line).get("name") for line in said]


def test_its_own_outputs_are_replaced(song, tmp_path):
    for _ in range(2):
        done = analyze(song, "--html", tmp_path / "a.html", "--markers", tmp_path / "a.mid")
        assert done.returncode == 0
    assert any(message.type == "marker" for message in mido.MidiFile(tmp_path / "a.mid"))


@pytest.mark.parametrize("option", ["--html", "--markers"])
def test_no_other_file_is_replaced(song, tmp_path, option):
    music, other, link = song.read_bytes(), tmp_path / "other.mid", tmp_path / "link.mid"
    other.write_bytes(music)
    link.hardlink_to(song)
    for target, cause in ((song, "to analyse"), (link, "to analyse"), (other, "not written by")):
        done = analyze(option, target, song)
        assert (done.returncode, cause in done.stderr) == (1, True)
        assert target.read_bytes() == music


def test_two_inputs_never_share_an_output(song, tmp_path):
    twin = write_midi(tmp_path / "song.midi", [])
    assert "would both be saved" in analyze(song, twin, "--html", tmp_path / "out").stderr


def test_it_imports_nothing_heavy(song):
    command = [sys.executable, "-X", "importtime", *MOTIVIC[1:], "analyze", song]
    lines = subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
    imported = {line.rpartition("|")[2].strip() for line in lines}
    assert "msgspec" in imported
    assert not imported & {"aiohttp", "aiomqtt", "amqtt", "asyncio", "mido", "supriya_midi"}


def test_a_tilde_that_the_shell_left_is_the_home_folder(song, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("USERPROFILE", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    assert analyze(song, "--html=~/a.html").returncode == 0
    assert (tmp_path / "home" / "a.html").exists()


def test_metre_brings_the_beat_dimension_with_it():
    assert "beat" not in configure(Namespace(config=None, metre=False)).miner.dimensions
    assert "beat" in configure(Namespace(config=None, metre=True)).miner.dimensions


def test_a_pattern_is_expanded_where_no_shell_has_done_it(tmp_path):
    (folder := tmp_path / "takes [old]").mkdir()
    for name in ("b.mid", "a.mid", "c.kar"):
        write_midi(folder / name, played())
    done = analyze("--format", "jsonl", folder / "*.mid", folder / "*.midi")
    said = map(json.loads, done.stdout.splitlines())
    assert [event["source"] for event in said if event["type"] == "summary"] == ["a", "b"]
    assert done.returncode == 1 and "*.midi" in done.stderr


@pytest.mark.parametrize("command", ["analyze", "patterns"])
def test_pads_are_named_on_any_drum_channel(motivic, tmp_path, command):
    fill = [(pad, 0.25) for pad in (36, 38, 36, 36, 45, 38, 43, 49)]
    path = write_midi(tmp_path / "fill.mid", played((0, 0, 0, 0), fill, channel=2))
    drums, pitched = motivic(command, path, "--config", "drums"), motivic(command, path)
    assert drums.finish() == pitched.finish() == 0
    assert "kick snare kick kick tom" in drums.out and "D2" not in drums.out
    assert "C2 D2 C2" in pitched.out and "kick" not in pitched.out
