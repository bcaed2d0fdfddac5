import json
import re

import pytest

from motivic_stream.storage.memory_file import read
from tests.benchmarks.corpus import messages
from tests.pianist import tune, write_midi
from tests.servers import Subscriber, wait_for


@pytest.fixture
def options():
    return []


@pytest.fixture
def show(motivic, mosquitto, subscriber, tmp_path, options):
    """A source that has found a motive and is now resting."""
    path = write_midi(tmp_path / "hall.mid", [*tune(), (9000, [0x90, 60, 80])])
    subscriber.client.publish("motivic/hall/request/reset", retain=True, qos=1).wait_for_publish()
    (tmp_path / "locked.toml").write_text("[mqtt]\ncontrol = false")
    show = motivic("replay", path, "--speed", 20, "--broker", mosquitto.url, *options, cwd=tmp_path)
    subscriber.wait("catalog", lambda catalog: catalog["motives"])
    return show


@pytest.fixture
def ask(show, subscriber):
    def send(action, payload):
        before = len(subscriber.payloads(f"response/{action}"))
        data = payload if isinstance(payload, bytes) else json.dumps(payload)
        subscriber.client.publish(f"motivic/hall/request/{action}", data)
        return wait_for(lambda: subscriber.payloads(f"response/{action}")[before:])[0]

    return send


def test_a_reset_forgets(ask, subscriber):
    assert subscriber.payloads("response/reset") == [], "a retained request was carried out"
    assert ask("reset", b"")["ok"]
    assert subscriber.payloads("catalog")[-1]["motives"] == []
    assert subscriber.payloads("forgotten")


@pytest.mark.parametrize("options", [["--memory", "memory.json"]])
def test_a_reset_is_logged_and_can_be_undone(ask, show, subscriber, tmp_path):
    def stored(path="memory.json"):
        return [motive.id for motive in read(tmp_path / path)["hall"].motives]

    assert "nothing to undo" in ask("undo", b"")["error"]
    assert ask("reset", b"")["ok"] and ask("reset", b"")["ok"]
    show.wait_to_log("forgot 1 motive")
    assert (stored(), stored(re.search(r"\S+before-reset\S+", show.err)[0])) == ([], [1])
    assert ask("undo", b"")["ok"]
    assert stored() == [1]
    assert subscriber.payloads("catalog")[-1]["sections"]


@pytest.mark.parametrize("options", [["--config", "locked.toml"]])
def test_remote_control_can_be_turned_off(ask, subscriber):
    assert "mqtt.control" in ask("reset", b"")["error"]
    assert not subscriber.payloads("forgotten")


@pytest.mark.parametrize("options", [["--memory", "memory.json"]])
def test_a_name_is_confirmed_only_once_it_is_safe(ask, show, tmp_path):
    assert ask("name", {"id": 1, "name": "Call"})["ok"]
    assert read(tmp_path / "memory.json")["hall"].motives[0].name == "Call"
    wait_for(lambda: not (tmp_path / ".memory.json.draft").exists())
    (tmp_path / "memory.json").unlink()
    (tmp_path / "memory.json").mkdir()
    assert "cannot be saved" in ask("name", {"id": 1, "name": "Answer"})["error"]
    assert show.stop() == 1


@pytest.mark.parametrize("options", [["--memory", "memory.json"]])
def test_the_file_never_offers_an_id_that_may_have_been_cued(show, subscriber, tmp_path):
    stored = wait_for(lambda: read(tmp_path / "memory.json").get("hall"))
    assert min(stored.next_id, stored.next_section_id) > 1000
    assert show.stop() == 0
    assert read(tmp_path / "memory.json")["hall"].next_id == 2


def test_the_present_section_is_retained_and_can_be_named(ask, subscriber, mosquitto):
    id = subscriber.payloads("section")[-1]["id"]
    assert ask("name", {"id": id, "name": "Opening", "of": "section"})["ok"]
    with Subscriber(mosquitto.port) as late:
        assert late.wait("now")["section"]["name"] == "Opening"
        named = [known for known in late.wait("catalog")["sections"] if known["name"]]
        assert [(known["id"], bool(known["notes"])) for known in named] == [(id, True)]
        assert ask("reset", {})["ok"]
        late.wait("now", lambda now: now["section"] is None)


def test_the_key_the_chord_and_the_tempo_are_retained(motivic, mosquitto, subscriber, tmp_path):
    chords = [(48, 52, 55), (53, 57, 60), (55, 59, 62), (48, 52, 55)] * 100
    notes = [[k / 2, 0.45, pitch, 80] for k, chord in enumerate(chords) for pitch in chord]
    path = write_midi(tmp_path / "hall.mid", messages(notes))
    motivic("replay", path, "--speed", 4, "--broker", mosquitto.url)
    subscriber.wait("cycle", lambda cycle: cycle["chords"])
    with Subscriber(mosquitto.port) as late:
        now = late.wait("now")
    assert (now["key"]["name"], now["bpm"]) == ("C major", pytest.approx(120, abs=3))
    assert now["chord"]["name"] in "CFG"


def test_a_named_motive_outlives_a_reset(ask, subscriber):
    id = subscriber.payloads("catalog")[-1]["motives"][0]["id"]
    response = ask("name", {"id": id, "name": "Call", "transaction": "a1"})
    assert response == {"ok": True, "error": None, "transaction": "a1"}
    assert ask("reset", {})["ok"]
    assert [(m["id"], m["name"]) for m in subscriber.payloads("catalog")[-1]["motives"]] == [
        (id, "Call")
    ]


@pytest.mark.parametrize("options", [["--memory", "memory.json"]])
def test_edits_are_saved_and_the_controls_are_retained(ask, subscriber, tmp_path):
    assert ask("teach", {"name": "Call", "notes": [[0, 60], [1, 64], [2, 69]]})["ok"]
    assert ask("merge", {"id": 1, "into": 2})["ok"] and ask("mute", {"id": 2})["ok"]
    stored = read(tmp_path / "memory.json")["hall"].motives
    assert [(m.id, m.into, m.muted) for m in stored] == [(1, 2, False), (2, None, True)]
    assert ask("freeze", b"")["ok"] and ask("sensitivity", {"value": 0.75})["ok"]
    assert ask("forget", {"id": 2})["ok"]
    assert subscriber.payloads("controls")[-1] == {
        "sensitivity": 0.75,
        "frozen": True,
        "undo_motives": [1, 2],
        "undo_sections": [],
    }


def test_a_bad_request_is_told_why(ask):
    for action, payload, why in [
        ("sensitivity", {"value": 2}, "<= 1"),
        ("sensitivity", {"valeu": 1}, "valeu"),
        ("sensitivity", b"\xff", "JSON"),
        ("name", {"id": 1, "name": " "}, "$.name"),
        ("name", {"id": 999, "name": "x"}, "999"),
        ("name", b'{"id": 1, "name": "\xff"}', "UTF-8"),
        ("reset", b'{"x":' + b"[" * 4000, ""),
        ("reset", b" " * 5000, "at most 4096 bytes"),
        ("dance", {}, "reset, sensitivity, name"),
    ]:
        response = ask(action, payload)
        assert not response["ok"]
        assert why in response["error"]
    assert ask("sensitivity", {"value": "x", "transaction": 7})["transaction"] == 7
    assert ask("sensitivity", {"value": 0.9})["ok"]
