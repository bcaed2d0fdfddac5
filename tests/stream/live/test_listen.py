"""`motivic listen` between a real JACK port and a real Mosquitto."""

import os
import signal
import subprocess

import pytest

from tests.pianist import TUNE, tune
from tests.servers import MOTIVIC, Jack, Subscriber, wait_for
from tests.stream.live.conftest import hear, wait_for_input


@pytest.fixture
def listen(motivic, mosquitto, jack):
    return lambda *args, **options: motivic(
        "listen", *args, "--backend", "jack", "--broker", mosquitto.url, **options
    )


def test_a_played_phrase_gives_boundaries_and_a_motive(listen, plug_in, subscriber):
    piano, process = plug_in(), listen()
    wait_for_input(subscriber, True)
    hear(subscriber, piano, 90)
    subscriber.wait("silence")
    piano.play(tune())
    motive = subscriber.wait("motive", lambda event: event["phase"] == "discovered", "live")
    assert len({pitch for _, pitch in motive["notes"]} & set(TUNE)) >= 6
    subscriber.wait("boundary", lambda e: e["level"] == "phrase" and e["pitch"] == TUNE[0])
    subscriber.wait("catalog", lambda c: motive["id"] in [m["id"] for m in c["motives"]])
    subscriber.wait("health", lambda health: health["notes_per_second"] > 0)
    assert process.stop() == 0
    subscriber.wait("status", lambda status: status == "offline")
    events = subscriber.events()
    assert [event["seq"] for event in events] == list(range(len(events)))
    assert "Motive" in process.out


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_flushes_and_leaves_only_state(listen, plug_in, subscriber, mosquitto, number):
    piano, process = plug_in(), listen("Piano")
    hear(subscriber, piano, 90)
    piano.start([(0, [0x90, 60, 80]), *[(i / 2000, [0xF8]) for i in range(2000)]])
    subscriber.wait("note", lambda note: note["pitch"] == 60)
    process.send_signal(number)
    assert process.finish() == 0
    piano.wait()
    subscriber.wait("status", lambda status: status == "offline")
    assert subscriber.payloads("release")[-1]["pitch"] == 60
    assert subscriber.events()[-1]["type"] == "summary"
    with Subscriber(mosquitto.port) as late:
        late.client.publish("motivic/test/end", "end")
        late.wait("end")
    kinds = {message.topic.removeprefix("motivic/Piano/") for message in late.messages[:-1]}
    assert kinds == {"status", "input", "now", "health", "catalog", "controls", "programme"}
    assert late.payloads("status") == ["offline"]
    assert not late.payloads("input")[0]["connected"]


def test_the_will_says_offline_after_a_kill(motivic, mosquitto, subscriber):
    process = motivic("listen", "--forwarded", "piano", "--broker", mosquitto.url)
    subscriber.wait("status", lambda status: status == "online")
    process.kill()
    subscriber.wait("status", lambda status: status == "offline")


def test_it_starts_before_its_device_and_its_broker(listen, plug_in, mosquitto):
    mosquitto.kill()
    process = listen("Piano")
    process.wait_to_log("no broker answers")
    process.wait_to_log("no MIDI port is called 'Piano'")
    with Subscriber(mosquitto.start().port) as subscriber:
        subscriber.wait("status", lambda status: status == "online")
        assert "no MIDI port" in wait_for_input(subscriber, False)["detail"]
        hear(subscriber, plug_in(), 60)
    assert process.err.count("no broker answers") == process.err.count("no MIDI port") == 1


def test_an_unplug_is_published_ends_held_notes_and_heals(listen, plug_in, subscriber):
    process = listen("Piano")
    for pitch in (60, 62, 64):
        piano = plug_in()
        hear(subscriber, piano, pitch)
        piano.play([(0, [0xB0, 64, 127]), (0, [0x90, pitch + 12, 80])])
        note = subscriber.wait("note", lambda note, held=pitch + 12: note["pitch"] == held)
        piano.unplug()
        assert "lost" in wait_for_input(subscriber, False)["detail"]
        subscriber.wait("release", lambda release, held=note: release["onset"] == held["onset"])
    assert subscriber.payloads("status") == ["online"]
    assert process.stop() == 0


def test_a_port_that_returns_between_two_scans_is_opened_again(listen, plug_in, subscriber):
    piano = plug_in()
    listen("Piano")
    for pitch in (60, 62, 64):
        hear(subscriber, piano, pitch)
        piano.replug()


def test_a_neighbour_does_not_stand_in_for_an_unplugged_port(listen, plug_in, subscriber):
    piano, _ = plug_in("Piano"), plug_in("Piano Pedals")
    listen("Piano")
    hear(subscriber, piano, 60)
    piano.unplug()
    wait_for_input(subscriber, False)
    hear(subscriber, plug_in("Piano"), 62)
    assert not any("Pedals" in state["name"] for state in subscriber.payloads("input"))


def test_a_neighbour_that_came_first_gives_way(listen, plug_in, subscriber):
    plug_in("Piano Pedals")
    listen("Piano")
    assert wait_for_input(subscriber, True)["name"] == "Piano Pedals:out"
    hear(subscriber, plug_in("Piano"), 62)


def test_it_outlives_the_jack_server(listen, plug_in, subscriber):
    with Jack() as jack:
        env = os.environ | jack.env
        process = listen("Piano", "Drums", "--midi-cues", env=env)
        piano = plug_in(env=env)
        hear(subscriber, piano, 60)
        jack.stop()
        wait_for_input(subscriber, False, "Piano")
        piano.unplug()
        jack.start()
        with plug_in(env=env) as piano:
            hear(subscriber, piano, 62)
        assert process.stop() == 0


def test_several_ports_are_several_sources(listen, plug_in, subscriber):
    first, tenth = plug_in("Port 1"), plug_in("Port 10")
    listen("Port 1", "Port 10")
    assert hear(subscriber, first, 60)["source"] == "Port 1"
    assert hear(subscriber, tenth, 62)["source"] == "Port 10"
    first.unplug()
    wait_for_input(subscriber, False, "Port 1")
    hear(subscriber, tenth, 64)


def test_ports_under_one_name_are_one_source(listen, plug_in, subscriber):
    keys, guitar = plug_in("Keys"), plug_in("Guitar")
    listen("Keys", "Guitar", "--name", "band")
    first, second = hear(subscriber, keys, 60, "band"), hear(subscriber, guitar, 62, "band")
    assert (first["run"], first["channel"], second["channel"]) == (second["run"], 1, 2)


def test_a_daw_sends_to_the_virtual_port(listen, plug_in, subscriber):
    listen("--virtual")
    wait_for_input(subscriber, True)
    daw = plug_in("DAW")
    daw.plug_into("Motivic:Motivic")
    assert hear(subscriber, daw, 60)["source"] == "live"


@pytest.mark.parametrize("args", [(), ("Piano",)])
def test_a_vague_name_lists_the_candidates(listen, plug_in, args):
    plug_in("Grand Piano"), plug_in("Toy Piano")
    process = listen(*args)
    assert process.finish() == 1
    (line,) = process.err.splitlines()
    assert '"Grand Piano:out", "Toy Piano:out"' in line


def test_floods_lose_no_note_and_hide_no_silence(listen, plug_in, subscriber, config):
    piano, process = plug_in(), listen(*config("input.max_rate = 400"))
    hear(subscriber, piano, 90)
    subscriber.wait("silence")
    quiet = process.err
    piano.play([(i / 50, [(0xF8, 0xFE)[i % 2]]) for i in range(25)])
    assert process.err == quiet
    noise = [[0xF8], [0xD0, 9], [0xA0, 60, 9], [0xB0, 1, 9], [0xF0, 1, 2, 3, 0xF7], [0xFE]]
    piano.start(sorted(tune(times=1) + [(i / 2000, noise[i % 6]) for i in range(8000)]))
    last = subscriber.wait("note", lambda note: note["pitch"] == TUNE[-1])
    subscriber.wait("silence", lambda silence: silence["t"] > last["t"])
    piano.wait()
    assert [note["pitch"] for note in subscriber.payloads("note")][-len(TUNE) :] == list(TUNE)
    subscriber.wait("health", lambda health: health["dropped"].get("input_rate"))
    process.wait_to_log("input.max_rate")


def test_ports_lists_the_instruments(plug_in):
    plug_in("Piano")
    done = subprocess.run([*MOTIVIC, "ports", "--backend", "jack"], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "Piano:out\n", "")


@pytest.mark.parametrize("command", ["ports", "listen"])
def test_no_midi_system_is_one_line(motivic, jack, command):
    process = motivic(command, "--backend", "jack", env=os.environ | Jack().env)
    assert process.finish() == 1
    (line,) = process.err.splitlines()
    assert "no MIDI system" in line


def test_what_is_recorded_and_remembered_is_there_next_time(listen, plug_in, subscriber, tmp_path):
    options = "--memory", tmp_path / "memory.json", "--record", tmp_path / "tapes"
    piano, process = plug_in(), listen(*options)
    hear(subscriber, piano, 90)
    piano.play(tune())
    subscriber.wait("motive")
    assert process.stop() == 0
    subscriber.wait("status", lambda status: status == "offline")
    known = [motive["id"] for motive in subscriber.payloads("catalog")[-1]["motives"]]
    subscriber.messages.clear()
    listen(*options)
    assert [motive["id"] for motive in subscriber.wait("catalog")["motives"]] == known != []
    assert wait_for(lambda: list(tmp_path.glob("tapes/live-*.mid")))
