"""Runs docs/examples/answer.py between an instrument and a synthesizer, through JACK."""

import re
from itertools import pairwise

import pytest

from tests.pianist import Pianist, write_midi
from tests.project.tools import ROOT
from tests.servers import wait_for
from tests.stream.plugins.synthesizer import synthesizer
from tests.stream.samples import played

EXAMPLE = ROOT / "docs" / "examples" / "answer.py"
TUNE = [(62, 0.25), (66, 0.25), (69, 0.5), (67, 0.25), (71, 0.25), (64, 0.25), (73, 0.25), (74, 1)]
D_MAJOR = {2, 4, 6, 7, 9, 11, 1}


def test_it_answers_on_a_synthesizer_and_is_not_taken_for_the_instrument(
    jack, mosquitto, subscriber, motivic, tmp_path
):
    options = "--backend=jack", "--broker", mosquitto.url, "--plugin", EXAMPLE, "--midi-out=Synth"
    phrase = [(t, list(message)) for t, message in played([0], TUNE)]
    with synthesizer(tmp_path / "heard") as synth:
        show = motivic("listen", *options)
        show.wait_to_log("no MIDI instrument is plugged in")  # although its own output is there
        with Pianist() as piano:
            show.wait_to_log("listening to 'Piano")
            wait_for(lambda: synth.notes or not piano.play([*phrase, (4, [0xFE])]), "an answer")
            wait_for(lambda: len(synth.notes) >= 7, "four notes")
            assert show.stop() == 0
        wait_for(lambda: sum(1 if n[0] == "9" else -1 for n in synth.notes) == 0, "silence")
    answer = [int(note[2:4], 16) for note in synth.notes if note[0] == "9"]
    key = subscriber.payloads("key")[-1]
    tonic = key["tonic"] + 3 * (key["mode"] == "minor")
    assert {(pitch - tonic + 2) % 12 for pitch in answer} <= D_MAJOR
    assert len(set(answer)) >= 4
    assert {note["pitch"] for note in subscriber.payloads("note")} == {pitch for pitch, _ in TUNE}


def test_its_answer_is_the_players_motive_in_the_new_key_and_on_the_beat(motivic, tmp_path):
    """On a file, where no load can bend the times."""
    other = [(pitch, 0.5) for pitch in (65, 70, 69, 67, 65, 60, 64, 65, 72, 70, 69, 65)]
    music = played([0] * 3, TUNE, rest=1) + [(t + 12, m) for t, m in played([0], other)]
    run = motivic("analyze", write_midi(tmp_path / "tune.mid", music), "--plugin", EXAMPLE)
    assert run.finish() == 0
    assert "F major" in run.out and "Tempo: 120" in run.out
    last = re.findall(r"0:([\d.]+) answer plays (\w+)", run.err.rpartition("stops playing")[2])
    assert [name for _, name in last] == ["F4", "A4", "C5", "Bb4", "D5", "G4", "E5", "F5"]
    times = [float(t) for t, _ in last]
    assert abs(times[0] - round(2 * times[0]) / 2) < 0.11
    waits = [b - a for a, b in pairwise(times)]
    assert waits == pytest.approx([length for _, length in TUNE[:-1]], abs=0.11)
