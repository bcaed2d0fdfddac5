"""`motivic replay` and `motivic demo`, with real brokers."""

import json
import random
import re
import socket
import subprocess
import time
import urllib.request

import pytest

from motivic_stream.mqtt.choice import STAND_BY_SECONDS
from tests.pianist import tune, write_midi
from tests.servers import MOTIVIC, Subscriber, answers, free_port
from tests.stream.live.conftest import embedded_port


def improvisation(notes, start=0.0):
    """Chords, pedal and rests, so that every timer has something to do."""
    rng, messages, t = random.Random(1), [], start
    for _ in range(notes):
        pitch = rng.choice((48, 55, 60, 62, 64, 65, 67, 72))
        messages += [(t, [0x90, pitch, rng.randint(40, 100)]), (t + 0.2, [0x90, pitch, 0])]
        messages.append((t + 0.1, [0xB0, 64, rng.choice((0, 127))]))
        t += rng.choices((0.01, 0.035, 0.25, 0.5, 3), (4, 2, 12, 4, 1))[0]
    return sorted(messages)


def analyzed(path):
    command = [*MOTIVIC, "analyze", "--format", "jsonl", path]
    lines = subprocess.run(command, capture_output=True, check=True).stdout.splitlines()
    return without_run(map(json.loads, lines))


def without_run(events):
    return [event | {"run": None} for event in events]


@pytest.fixture
def piece(tmp_path):
    return write_midi(tmp_path / "piece.mid", tune())


@pytest.mark.parametrize(("notes", "speed"), [(30, "10"), (300, "100"), (3000, "inf")])
def test_any_speed_gives_the_events_of_analyze(
    motivic, mosquitto, subscriber, tmp_path, notes, speed
):
    path = write_midi(tmp_path / "piece.mid", improvisation(notes))
    assert motivic("replay", path, "--speed", speed, "--broker", mosquitto.url).finish() == 0
    subscriber.wait("status", lambda status: status == "offline")
    assert without_run(subscriber.events()) == analyzed(path)
    assert subscriber.payloads("status") == ["online", "offline"]


def test_the_embedded_broker_passes_on_everything_before_it_ends(motivic, config, tmp_path):
    # At this speed the rest at the start is 3 s long, which is time enough to subscribe.
    path = write_midi(tmp_path / "piece.mid", improvisation(1000, start=6000))
    process = motivic("replay", path, "--speed", 2000, *config("embedded.port = 0"))
    with Subscriber(embedded_port(process)) as subscriber:
        assert process.finish() == 0
        subscriber.wait("status", lambda status: status == "offline")
    assert without_run(subscriber.events()) == analyzed(path)


def test_a_broker_already_on_the_port_is_used(motivic, config, mosquitto, subscriber, piece):
    process = motivic(
        "replay", piece, "--speed", "inf", *config(f"embedded.port = {mosquitto.port}")
    )
    assert process.finish() == 0
    assert f"already answers at {mosquitto.url}" in process.err
    subscriber.wait("summary")


def test_an_embedded_broker_is_taken_over_and_no_other(motivic, config, mosquitto):
    listen = "listen", *config(f"embedded.port = {mosquitto.port}"), "--forwarded"
    guest = motivic(*listen, "a")
    guest.wait_to_log("already answers")
    mosquitto.kill()
    time.sleep(3 * STAND_BY_SECONDS)
    assert not answers(mosquitto.port)
    assert guest.stop() == 0

    first = motivic(*listen, "a")
    first.wait_to_log("started a broker")
    second = motivic(*listen, "b")
    second.wait_to_log("already answers")
    assert first.stop() == 0
    second.wait_to_log("started a broker")
    with Subscriber(mosquitto.port) as subscriber:
        subscriber.wait("status", lambda status: status == "online", "b")
    assert second.stop() == 0


def test_something_else_on_the_port_is_one_line(motivic, config, piece):
    with socket.create_server(("127.0.0.1", 0)) as mute:
        process = motivic("replay", piece, *config(f"embedded.port = {mute.getsockname()[1]}"))
        assert process.finish() == 1
    (line,) = process.err.splitlines()
    assert "is taken" in line


def test_a_missing_file_or_broker_is_one_line(motivic, piece, tmp_path):
    url = f"mqtt://127.0.0.1:{free_port()}"
    for path, cause in ((tmp_path / "absent.mid", "absent.mid: No such file"), (piece, url)):
        process = motivic("replay", path, "--broker", url)
        assert process.finish() == 1
        (line,) = process.err.splitlines()
        assert cause in line


@pytest.mark.parametrize("option", ["--plugin", "--motive"])
def test_a_bad_option_is_refused_before_a_broker_starts(motivic, config, piece, tmp_path, option):
    process = motivic("replay", piece, option, tmp_path / "absent.py", *config("embedded.port = 0"))
    assert process.finish() == 1
    (line,) = process.err.splitlines()
    assert "absent.py" in line


def test_a_broker_that_never_returns_is_a_failure(motivic, mosquitto, subscriber, piece):
    process = motivic("replay", piece, "--speed", 2, "--broker", mosquitto.url)
    subscriber.wait("note")
    mosquitto.kill()
    assert process.finish() == 1
    assert "was not published" in process.err
    assert "30 notes" in process.out


@pytest.mark.parametrize("name", ["a/status", "+", "#", "x/#", "100%", "tab\there", "Flügel 🎹"])
def test_a_name_stays_within_its_own_topics(motivic, mosquitto, subscriber, piece, name):
    motivic("replay", piece, "--speed", "inf", "--broker", mosquitto.url, "--name", name)
    subscriber.wait("status", lambda status: status == "offline")
    assert {message.topic.count("/") for message in subscriber.messages} == {2}
    assert {event["source"] for event in subscriber.events()} == {name}


def test_two_instances_of_one_name_do_not_evict_each_other(
    motivic, mosquitto, subscriber, tmp_path
):
    slow = write_midi(tmp_path / "slow.mid", tune(times=100))
    first = motivic("replay", slow, "--broker", mosquitto.url, "--name", "piano")
    subscriber.wait("note")
    second = motivic("replay", slow, "--broker", mosquitto.url, "--name", "piano", "--speed", "inf")
    assert second.finish() == 0
    subscriber.wait("status", lambda _: subscriber.payloads("status")[-2:] == ["offline", "online"])
    assert "lost the broker" not in first.err + second.err


def test_options_reach_osc_plugins_and_named_motives(
    motivic, mosquitto, subscriber, piece, tmp_path
):
    theme = write_midi(tmp_path / "theme.mid", tune(times=1))
    plugin, seen = tmp_path / "plugin.py", tmp_path / "seen"
    plugin.write_text(f"def note_down(event):\n    open({str(seen)!r}, 'w').write(event.type)\n")
    with socket.socket(type=socket.SOCK_DGRAM) as osc:
        osc.bind(("127.0.0.1", 0))
        process = motivic(
            *("replay", piece, "--speed", "inf", "--broker", mosquitto.url),
            *("--osc", f"127.0.0.1:{osc.getsockname()[1]}", "--motive", f"Call={theme}"),
            *("--plugin", f"{plugin}:note_down"),
        )
        assert process.finish() == 0
        assert b"/motivic/piece/" in osc.recv(4096, socket.MSG_DONTWAIT)
    assert seen.read_text() == "summary"
    subscriber.wait("motive", lambda motive: motive["name"] == "Call")


def test_the_demo_needs_nothing_and_serves_its_page(motivic, config):
    process = motivic("demo", "--speed", 3, "--monitor", 0, *config("embedded.port = 0"))
    with Subscriber(embedded_port(process)) as subscriber:
        process.wait_to_log("Monitor: ")
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(re.search(r"http://\S+", process.err)[0]) as page:
            assert b"Motivic" in page.read()
        subscriber.wait("motive", source="demo")
        assert process.stop() == 0
        subscriber.wait("summary")
