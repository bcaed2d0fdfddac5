import asyncio
import re
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from statistics import median

from motivic_stream.midi import outlet
from motivic_stream.outputs.cues.board import CueBoard
from motivic_stream.outputs.cues.midi import MidiOut
from motivic_stream.outputs.cues.rules import CueRule
from motivic_stream.outputs.cues.settings import CueSettings
from tests.pianist import Pianist, write_midi
from tests.servers import until, wait_for
from tests.stream.samples import boundary, motive, played

DESK = """
import queue, select, sys
from motivic_stream.midi.binding import Client
port, heard = Client("in", "jack", "Desk"), queue.SimpleQueue()
port.listen(lambda message, _: heard.put(bytes(message).hex()))
if sys.argv[1:]:
    port.open([sys.argv[1] in name for name in port.names()].index(True), "in")
else:
    port.open_virtual("cues in")
print("ready", flush=True)
while not select.select([0], [], [], 0.005)[0]:
    while not heard.empty():
        print(heard.get(), flush=True)
port.stop_listening()
port.delete()
"""
RULES = (CueRule(on="phrase", note=0x24), CueRule(on="begun", note=0x27))
ALL_OFF = ["802400", "802700"]


@contextmanager
def desk(log, *source):
    """Another process with a JACK input. Yields a function that says what it has heard."""
    command = [sys.executable, "-c", DESK, *source]
    with log.open("w") as out, subprocess.Popen(command, stdin=subprocess.PIPE, stdout=out):
        wait_for(log.read_text, "the desk")
        yield lambda: log.read_text().split()[1:]


def test_a_virtual_port_gets_cues_and_is_left_with_no_note_on(jack, tmp_path, monkeypatch):
    async def run(stack):
        async with MidiOut("", [CueBoard(RULES, CueSettings())], "jack") as cues:
            heard = stack.enter_context(desk(tmp_path / "heard", "Motivic cues"))
            cues.send([boundary(strength=1)])
            await until(lambda: heard()[-2:] == ["90247f", "802400"])
            cues.send([motive("begun", salience=1)])
        await until(lambda: heard()[-2:] == ["90277f", "802700"])

    monkeypatch.setattr(outlet, "DRAIN", 1)
    with ExitStack() as stack:
        asyncio.run(run(stack))


def test_a_port_is_awaited_and_cleared_after_each_unplug(jack, tmp_path, caplog):
    async def run():
        async with MidiOut("desk", [CueBoard(RULES, CueSettings())], "jack") as cues:
            cues.send([boundary()])
            await until(lambda: cues.dropped["midi_cues_unsent"] == 2)
            for _ in range(3):
                with desk(tmp_path / "heard") as heard:
                    await until(lambda: heard() == ALL_OFF)
                    cues.send([motive("begun", salience=1)])
                    await until(lambda: heard() == [*ALL_OFF, "90277f"])
                await until(lambda: not cues._outlet._connected)

    asyncio.run(run())
    assert "waiting for the MIDI output 'desk'" in caplog.text


def test_the_command_sends_the_default_cues(jack, mosquitto, motivic, tmp_path):
    tune = write_midi(tmp_path / "tune.mid", played())
    (config := tmp_path / "jack.toml").write_text('input.backend = "jack"')
    options = "--speed=10", "--config", config, "--midi-cues=Desk", "--broker", mosquitto.url
    with desk(tmp_path / "heard") as heard:
        show = motivic("replay", tune, *options)
        assert show.finish() == 0
        wait_for(lambda: {"9026", "9027", "9028", "b06a"} <= {m[:4] for m in heard()}, "cues")
        wait_for(lambda: {m[2:4]: m[4:] for m in heard()}["27"] == "00", "the end of `begun`")


def steady(beats, period=0.4):
    """Timed messages: a bass note on each beat, and a higher one between."""
    notes = [
        (period * k / 2, (48, 64, 55, 67)[k % 4], 60 if k % 2 else 100) for k in range(2 * beats)
    ]
    ons = [(t, [0x90, pitch, velocity]) for t, pitch, velocity in notes]
    return sorted(ons + [(t + period / 3, [0x80, pitch, 0]) for t, pitch, _ in notes])


def test_the_command_sends_24_ticks_to_a_beat_from_start_to_stop(
    jack, mosquitto, motivic, tmp_path
):
    tune = write_midi(tmp_path / "tune.mid", steady(24))
    (config := tmp_path / "jack.toml").write_text(
        'input.backend = "jack"\ncues = [{on = "beat", note = 1}]'
    )
    options = "--config", config, "--midi-clock=Desk", "--midi-cues=Desk", "--broker", mosquitto.url
    with desk(tmp_path / "heard") as heard:
        assert motivic("replay", tune, *options).finish() == 0
        song = wait_for(lambda: re.search("fa (.*) fc", " ".join(heard())), "Stop")[1]
    ticks = [between.count("f8") for between in song.split("90017f")[1:-1]]
    assert len(ticks) >= 4 and 23 <= median(ticks) <= 25
    assert heard().count("fa") == 1 and heard().index("f8") < heard().index("fa")


def test_cues_and_clock_that_come_back_are_not_heard_as_playing(
    jack, mosquitto, subscriber, motivic, tmp_path
):
    (config := tmp_path / "loop.toml").write_text(
        'name = "both"\ncues = [{on = "beat", note = 1}, {on = "absence", note = 2}]\n'
        "leave_after = 1\nmidi_clock.stop_after = 1"
    )
    options = "--backend=jack", "--config", config, "--broker", mosquitto.url
    loop = "--virtual=Loop", "--midi-cues=Loop", "--midi-clock=Loop"
    with Pianist() as piano:
        show = motivic("listen", "Piano", *loop, *options)
        show.wait_to_log("sending MIDI cues to")
        with desk(tmp_path / "heard", "Motivic cues") as heard:
            wait_for(lambda: piano.play(steady(8)) and "fa" in heard(), "Start")
            # If Motivic believed its own clock, that would never stop.
            wait_for(lambda: "fc" in heard()[heard().index("fa") :], "Stop")
            assert show.stop() == 0
    subscriber.wait("summary")
    assert {"90017f", "90027f"} <= set(heard())
    assert {note["pitch"] for note in subscriber.payloads("note")} == {48, 55, 64, 67}
