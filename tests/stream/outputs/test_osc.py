import asyncio
import socket

import pytest
from pythonosc.osc_message import OscMessage

from motivic import events
from motivic_stream import MotivicError
from motivic_stream.outputs.cues import osc
from motivic_stream.outputs.cues.osc import Osc
from tests.servers import PATIENCE, free_port, until
from tests.stream import samples
from tests.stream.samples import NOW, WHO


@pytest.fixture
def receiver():
    with socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        udp.settimeout(PATIENCE)
        yield udp


def send(target, said):
    async def run():
        async with Osc(target) as output:
            for event in said:
                output.send([event])
        return output

    return asyncio.run(run())


@pytest.mark.parametrize(
    ("event", "expected"),
    [
        (samples.note(line=None), [2, -1, 60, 80]),
        (events.Release(onset=NOW - 0.125, pitch=60, **WHO), [2, 0, 60, 0.125]),
        (samples.boundary(strength=1), [2, 0, 1, 1.0, 60]),
        (samples.boundary(level="segment"), [2, 0, 0, 0.5, 60]),
        (events.Silence(since=NOW - 1.5, **WHO), [2, 0, 1.5]),
        (samples.motive("discovered"), [2, 0, 7, 0, 3, 0.75, 0.0, -5, 1.0, 1.0]),
        (
            samples.motive("begun", expected=((NOW + 0.0625, 62), (NOW + 0.125, 64))),
            [2, 0, 7, 1, 3, 0.75, 0.125, -5, 1.0, 1.0],
        ),
        (samples.motive("abandoned"), [2, 0, 7, 3, 3, 0.75, 0.0, -5, 1.0, 1.0]),
        (events.Expectation(id=7, expected=(), lengths=(), end=NOW + 1.5, **WHO), [2, 0, 7, 1.5]),
        (samples.marker("Più"), [0, -1, 3, 12.5, "Più", "sonata"]),
        (
            events.Position(
                source="piano",
                t=NOW,
                piece="a",
                at=2,
                tempo=1,
                confidence=1,
                next=None,
                next_in=None,
            ),
            [0, -1, 2.0, 1.0, 1.0, -1.0],
        ),
        (samples.section(4, NOW, name="trio"), [0, -1, 4, 2, 1.5, 0, 1.0, "trio"]),
        (samples.beat(NOW, None), [0, -1, 0, 120.0, 0.5, 0.75]),
        (samples.key(NOW, 10, "minor", "Bb minor"), [0, -1, 10, 1, 0.75, "Bb minor"]),
        (
            events.Chord(source="piano", t=NOW, root=6, triad="min", bass=9, name="F#m7/A"),
            [0, -1, 6, 1, 9, "F#m7/A"],
        ),
        (
            events.Chord(source="piano", t=NOW, root=None, triad=None, bass=None, name=None),
            [0, -1, -1, -1, -1, ""],
        ),
        (events.Ending(notes=((NOW - 2.5, 60), (NOW - 1, 62)), **WHO), [2, 0, 2, 2.5]),
        (samples.presence(True), [0, -1, 1]),
        (samples.cycle("ended"), [2, 0, 4, 2, 3, 8]),
        (events.Forgotten(id=9, **WHO), [2, 0, 9]),
        (samples.levels(), [2, 0, 1.0, 0.0, 0.5, 5.0, 0.25]),
    ],
)
def test_arguments_keep_their_order_type_and_precision_after_a_month(receiver, event, expected):
    send(f"localhost:{receiver.getsockname()[1]}", [event])
    message = OscMessage(receiver.recv(1024))
    assert message.address == f"/motivic/piano/{event.type}"
    assert repr(message.params) == repr(expected)


def test_a_name_stays_one_plain_part_of_the_address(receiver):
    summary = events.Summary(t=0, notes_read=0, last_onset=None, boundaries=(), motives=())
    send(f"127.0.0.1:{receiver.getsockname()[1]}", [summary, samples.note(source="é a/*[1]")])
    assert OscMessage(receiver.recv(1024)).address == "/motivic/__a%2F__1_/note"


def test_nobody_listening_is_no_fault(caplog):
    assert not send(f"127.0.0.1:{free_port()}", [samples.note()] * 50).dropped
    assert not caplog.records


def test_a_host_that_appears_later_is_found(receiver, monkeypatch, caplog):
    def unknown(*args, **options):
        raise socket.gaierror(-2, "Name or service not known")

    async def run():
        monkeypatch.setattr(socket, "getaddrinfo", unknown)
        async with Osc(f"localhost:{receiver.getsockname()[1]}") as output:
            output.send([samples.note(1)])
            assert output.dropped == {"osc_unsent": 1}
            monkeypatch.undo()
            await until(lambda: output._client)
            output.send([samples.note(2)])

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(osc, "LOOKUP_PERIOD", 0.01)
        asyncio.run(run())
    assert OscMessage(receiver.recv(1024)).params[2] == 2
    assert caplog.text.count("waiting for the OSC host") == 1


@pytest.mark.parametrize("target", ["", "9000", "localhost", ":9000", "a:0", "a:70000", "a..b:1"])
def test_a_malformed_target_is_refused(target):
    with pytest.raises(MotivicError, match="HOST:PORT"):
        Osc(target)
