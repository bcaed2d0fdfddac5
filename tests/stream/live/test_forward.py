"""`motivic forward`, and `motivic listen --forwarded`."""

import json
import time

import pytest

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
