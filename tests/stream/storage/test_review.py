"""A take has the cues that it had live."""

import asyncio
import json
import random
import zlib
from base64 import b64decode, b64encode

import mido
import pytest

from motivic.commands import Name, Sensitivity
from motivic_stream import demo
from motivic_stream.clock import StreamClock
from motivic_stream.config import Config
from motivic_stream.live.hub import open_hub
from motivic_stream.midi.files import read_midi
from motivic_stream.mqtt.settings import MqttSettings
from motivic_stream.reports.analysis import Analysis
from motivic_stream.reports.picture import picture
from motivic_stream.reports.text import report
from motivic_stream.storage import take_log
from motivic_stream.storage.review import Review
from motivic_stream.storage.take_log import SIGNATURE
from motivic_stream.storage.takes import read_take
from tests.pianist import write_midi
from tests.stream.samples import played

CUES = "motive", "section", "cycle", "marker", "forgotten"


def cues(said):
    return [
        (e["type"], e.get("id"), e.get("name"), e.get("phase")) for e in said if e["type"] in CUES
    ]


@pytest.fixture
def analyze(motivic):
    def run(*args):
        done = motivic("analyze", "--format=jsonl", *args)
        assert done.finish() == 0
        return [json.loads(line) | {"run": ""} for line in done.out.splitlines()]

    return run


@pytest.fixture
def record(mosquitto, tmp_path):
    """Records steps, which are timed messages or commands, and gives the takes."""

    def run(steps):
        async def work():
            config = Config(mqtt=MqttSettings(broker=mosquitto.url), record=tmp_path / "takes")
            async with open_hub(config, quiet=True, needs_broker=True) as hub:
                performer = hub.add("piano", StreamClock())
                for step in steps:
                    if isinstance(step, tuple):
                        performer.expect(step[0])
                        performer.feed(step[1], step[0], 0)
                    else:
                        performer.obey(step)

        asyncio.run(work())
        return sorted((tmp_path / "takes").iterdir())

    return run


def review(path):
    messages = read_midi(path)
    analyzer = Review(read_take(path), source="", run="")
    return [event for t, m in messages for event in analyzer.feed(m, t)] + analyzer.finish()


def later(seconds, messages):
    return [(t + seconds, message) for t, message in messages]


def test_each_take_of_a_show_has_its_cues_and_none_of_its_secrets(
    motivic, mosquitto, subscriber, analyze, tmp_path, monkeypatch
):
    song = sorted(demo.messages(), key=lambda timed: timed[0])
    show = write_midi(tmp_path / "show.mid", [*song, *later(1000, played()), *later(2000, song)])
    rehearsal = mido.MidiFile(write_midi(tmp_path / "rehearsal.mid", song))
    rehearsal.tracks[0].insert(40, mido.MetaMessage("marker", text="Blue"))
    rehearsal.save(rehearsal.filename)
    write_midi(tmp_path / "call.mid", played([0]))
    (tmp_path / "word.txt").write_text("sesame")
    (config := tmp_path / "show.toml").write_text(
        'follow = ["rehearsal.mid"]\nmemory = "memory.json"\nnamed_motives.Call = "call.mid"\n'
        'motives.cue_rate = 0.3\nmqtt = {username = "doorman", password_file = "word.txt"}'
    )
    options = "--speed=inf", "--broker", mosquitto.url, "--config", config, "--name=hall"
    assert motivic("replay", rehearsal.filename, *options).finish() == 0
    earlier = subscriber.wait("summary")["run"]
    assert motivic("replay", show, *options, "--record", tmp_path / "takes").finish() == 0
    subscriber.wait("summary", lambda summary: summary["run"] != earlier)
    live = [event for event in subscriber.events() if event["run"] != earlier]
    takes = sorted((tmp_path / "takes").iterdir())
    for number, take in enumerate(takes):
        own = [event for event in live if event["t"] // 1000 == number]
        assert cues(analyze(take)) == cues(own) != cues(analyze(take, "--afresh"))
        log = unpacked(mido.MidiFile(take))
        assert not [w for w in ("sesame", "doorman", "mqtt", ".mid", tmp_path.name) if w in log]
    assert len(takes) == 3 and {"Call", "Blue"} <= {name for _, _, name, _ in cues(live)}

    assert motivic("replay", takes[2], *options[:3], "--name=again").finish() == 0
    subscriber.wait("summary", source="again")
    replayed = [event | {"run": ""} for event in subscriber.events("again")]
    assert replayed == analyze(takes[2], "--name=again")
    assert subscriber.payloads("catalog", "again")[-1]["motives"]


def test_names_and_the_sensitivity_that_were_requested_are_there(record):
    first, second = record(
        [
            *played(),
            Name(id=1, name="Call", transaction="private"),
            Sensitivity(value=1),
            *later(1000, played([0, 0])),
            Name(id=1, name="Cry"),
        ]
    )
    assert [e.name for e in review(first) if e.type == "motive"] == [None] * 3
    assert {e.name for e in review(second) if e.type == "motive"} == {"Call"}
    assert 'Motive 1 "Call": 8 notes, heard 3 times' in report(Analysis(review(first)))
    assert 'Motive 1 "Cry": 8 notes' in report(Analysis(review(second)))
    assert review(second)[-1].motives[0].count == 5
    assert read_take(second).config.phrases.sensitivity == 1
    assert "private" not in unpacked(mido.MidiFile(first))


def test_other_settings_ask_for_a_fresh_analysis_and_markers_keep_the_cues(
    record, analyze, tmp_path
):
    _, take = record([*played(), Name(id=1, name="Call"), *later(1000, played())])
    theme = write_midi(tmp_path / "theme.mid", played([0]))
    assert {cue[2] for cue in cues(analyze(take, "--motive", theme))} == {None, "theme"}
    live = cues(analyze(take, "--markers", tmp_path / "marked.mid"))
    assert cues(analyze(tmp_path / "marked.mid")) == live
    assert ("motive", 1, "Call", "completed") in live


@pytest.mark.parametrize("edit", ["transposed", "slowed", "damaged", "too large"])
def test_cues_that_do_not_fit_are_passed_over(record, caplog, monkeypatch, edit):
    [take] = record(played())
    file = mido.MidiFile(take)
    if edit == "transposed":
        next(m for m in file.tracks[0] if m.type == "note_on").note += 1
    elif edit == "slowed":
        file.ticks_per_beat -= 100
    elif edit == "damaged":
        pack_into(file, '{"type": "Cued", "event": {"type": "eval"}}')
    else:
        monkeypatch.setattr(take_log, "MAX_LOG_BYTES", 1000)
    file.save(take)
    assert read_take(take) is None
    assert "analysed afresh" in caplog.text


def test_no_value_in_the_log_breaks_or_stalls_a_report(record):
    [take] = record([*played(), Name(id=1, name="Call")])
    file, rng, reviewed = mido.MidiFile(take), random.Random(0), 0
    text = unpacked(file)
    for _ in range(200):
        entries = [json.loads(line) for line in text.splitlines()]
        holder, key = rng.choice(list(places(rng.choice(entries))))
        holder[key] = rng.choice([0, -1, 1.001, 1e-12, 1e308, -1e308, 200, 10**18, [], None, ""])
        pack_into(file, "\n".join(map(json.dumps, entries)))
        file.save(take)
        if read_take(take):
            piece = Analysis(review(take))
            assert report(piece) and picture(piece)
            reviewed += 1
    assert 20 < reviewed < 180


def places(value):
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value[:2]):
        yield value, key
        if isinstance(inner, dict | list):
            yield from places(inner)


def unpacked(file):
    metas = [bytes(m.data) for m in file.tracks[0] if m.type == "sequencer_specific"]
    data = b"".join(b64decode(meta.removeprefix(SIGNATURE)) for meta in metas)
    return zlib.decompressobj().decompress(data).decode()


def pack_into(file, text):
    first, *others = [m for m in file.tracks[0] if m.type == "sequencer_specific"]
    first.data = tuple(SIGNATURE + b64encode(zlib.compress(text.encode())))
    for meta in others:
        meta.data = ()
