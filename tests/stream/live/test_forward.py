"""`motivic forward`, and `motivic listen --forwarded`."""

import json
import signal
import time

import pytest

from motivic_stream.midi.files import read_midi
from tests.pianist import tune
from tests.servers import wait_for
from tests.stream.live.conftest import hear, wait_for_input


@pytest.fixture
def listen(motivic, mosquitto):
    def start(*args):
        process = motivic("listen", "--broker", mosquitto.url, "--forwarded", *args)
        process.wait_to_log("waiting for `motivic forward`")
        return process

    return start


def send(subscriber, source, messages, seq=0, run="a"):
    packet = json.dumps({"run": run, "seq": seq, "messages": messages})
    subscriber.client.publish(f"motivic/{source}/midi", packet)


def strike(t, pitch):
    return [(t, [0x90, pitch, 80]), (t + 0.1, [0x80, pitch, 0])]


def test_a_forwarded_port_survives_losing_each_link(
    listen, motivic, mosquitto, subscriber, plug_in
):
    args = "forward", "--backend", "jack", "--broker", mosquitto.url, "--name", "room/1"
    process, piano, forwarder = listen(), plug_in(), motivic(*args)
    assert hear(subscriber, piano, 60)["source"] == "room/1"
    piano.unplug()
    assert "lost the MIDI port" in wait_for_input(subscriber, False)["detail"]
    hear(subscriber, piano := plug_in(), 62)
    mosquitto.kill()
    mosquitto.start()
    hear(subscriber, piano, 64)
    assert forwarder.stop() == 0
    subscriber.wait("input", lambda state: "offline" in state["detail"])
    forwarder = motivic(*args)
    hear(subscriber, piano, 65)
    wait_for_input(subscriber, True)
    onsets = [note["onset"] for note in subscriber.payloads("note")]
    assert onsets == sorted(set(onsets))
    assert forwarder.stop() == process.stop() == 0


def test_thirty_two_pianists_lose_nothing(listen, subscriber):
    process, rooms, played = listen(), [f"room{i}" for i in range(32)], tune()
    for seq in range(0, len(played), 16):
        for room in rooms:
            send(subscriber, room, played[seq : seq + 16], seq)
    wait_for(lambda: len(subscriber.payloads("release")) == 16 * len(played), "every note")
    assert process.stop() == 0
    wait_for(lambda: subscriber.payloads("status").count("offline") == 32)
    for room in rooms:
        events = subscriber.events(room)
        assert [event["seq"] for event in events] == list(range(len(events)))
        assert [e["pitch"] for e in events if e["type"] == "note"] == [m[1] for _, m in played[::2]]
        assert events[-1]["motives"]


def test_processes_divide_the_sources(listen, subscriber):
    listen("a"), listen("b", "c")
    for room in "dabc":
        send(subscriber, room, strike(1, 60))
    for room in "abc":
        subscriber.wait("silence", source=room)
    assert sorted(note["source"] for note in subscriber.payloads("note")) == ["a", "b", "c"]


def test_a_late_packet_shows_in_the_health(listen, subscriber):
    process = listen()
    send(subscriber, "room", strike(1, 60))
    subscriber.wait("note")
    time.sleep(2)
    send(subscriber, "room", strike(1.2, 62), seq=2)
    subscriber.wait("health", lambda health: health["delay_ms"] > 1500)
    process.wait_to_log("s late")


def test_gaps_repeats_and_rubbish_are_counted(listen, subscriber, config):
    process = listen(*config("[input]\nmax_sources = 1\nmax_rate = 100"))
    send(subscriber, "room", [(1, [0x90, 60, 80])])
    send(subscriber, "room", [(1, [0x90, 60, 80])])
    for rubbish in (b"\xff", b"{}", b" " * 70_000, b'{"run":"a","seq":1,"messages":[[1,[300]]]}'):
        subscriber.client.publish("motivic/room/midi", rubbish)
    send(subscriber, "crowd", strike(1, 60))
    send(subscriber, "room", strike(2, 62), seq=4)
    send(subscriber, "room", [(3, [0xB0, 64, 0])] * 250, seq=6)
    dropped = subscriber.wait("health", lambda h: "input_rate" in h["dropped"])["dropped"]
    assert [dropped[f"forward_{cause}"] for cause in ("repeated", "garbled", "lost")] == [1, 4, 3]
    assert [release["pitch"] for release in subscriber.payloads("release")] == [60, 62]
    assert "ignored 'crowd'" in process.err
    assert process.stop() == 0


def test_notes_that_the_network_held_keep_their_times(listen, subscriber):
    listen()
    send(subscriber, "room", strike(1, 60))
    subscriber.wait("levels")
    time.sleep(0.5)
    send(subscriber, "room", [m for k in range(1, 5) for m in strike(1 + k / 8, 60 + k)], seq=2)
    subscriber.wait("note", lambda note: note["pitch"] == 64)
    notes = subscriber.payloads("note")
    assert [round(8 * (note["onset"] - notes[0]["onset"]), 3) for note in notes] == [0, 1, 2, 3, 4]
    assert {note["line"] for note in notes} == {0}


def test_no_timer_runs_ahead_of_the_heartbeat(listen, subscriber):
    def beat(t, seq):
        state = {"connected": True, "name": "Piano"}
        beat = {"run": "a", "seq": seq, "t": t, "until": t + 0.06, "input": state}
        subscriber.client.publish("motivic/room/heartbeat", json.dumps(beat))

    listen()
    send(subscriber, "room", strike(1, 60))
    beat(1.1, 2)
    subscriber.wait("note")
    time.sleep(2)
    send(subscriber, "room", strike(1.2, 62), seq=2)
    beat(9, 4)
    assert subscriber.wait("silence")["seq"] > subscriber.payloads("note")[1]["seq"]


def test_two_forwarders_with_one_name_are_two_sources(
    listen, motivic, mosquitto, subscriber, plug_in
):
    def forward(port):
        return motivic("forward", port, "--backend=jack", "--broker", mosquitto.url, "--name=pi")

    process, left, right, first = listen(), plug_in("Left"), plug_in("Right"), forward("Left")
    hear(subscriber, left, 60, "pi")
    states, second = subscriber.payloads("input", "pi"), forward("Right")
    hear(subscriber, right, 72, "pi 2")
    assert second.stop() == 0
    wait_for_input(subscriber, False, "pi 2")
    second = forward("Right")
    hear(subscriber, right, 74, "pi 2")
    hear(subscriber, left, 62, "pi")
    assert {note["pitch"] for note in subscriber.payloads("note", "pi")} == {60, 62}
    assert subscriber.payloads("input", "pi") == states
    assert "give each its own --name" in process.err
    first.send_signal(signal.SIGSTOP)
    assert "not heard" in wait_for_input(subscriber, False, "pi")["detail"]
    first.send_signal(signal.SIGCONT)


def test_a_source_that_has_gone_gives_up_its_place(listen, subscriber, config):
    process = listen(*config("[input]\nmax_sources = 1"))
    for room in "abc":
        subscriber.client.publish(f"motivic/{room}/forwarder", "online")
        send(subscriber, room, strike(1, 60))
        subscriber.wait("note", source=room)
        subscriber.client.publish(f"motivic/{room}/forwarder", "offline")
    subscriber.wait("status", lambda status: status == "offline", source="b")
    assert process.stop() == 0


def test_every_gesture_reaches_the_recording(
    listen, motivic, mosquitto, subscriber, plug_in, tmp_path
):
    process, piano = listen("--record", tmp_path / "takes"), plug_in()
    motivic("forward", "--backend", "jack", "--broker", mosquitto.url)
    hear(subscriber, piano, 60)
    gestures = [
        [0xE0, 0, 80],
        [0xD0, 70],
        [0xA0, 60, 9],
        [0xB0, 74, 3],
        [0xF0, 0x7E, 0x7F, 9, 1, 0xF7],
    ]
    piano.play([(0, message) for message in gestures])
    hear(subscriber, piano, 72)
    assert process.stop() == 0
    [take] = (tmp_path / "takes").iterdir()
    assert [list(message) for _, message in read_midi(take) if message[0] >= 0xA0] == gestures
