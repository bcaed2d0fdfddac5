import asyncio
import subprocess
import sys
from contextlib import ExitStack, contextmanager

from motivic_stream.outputs import midi_cues
from motivic_stream.outputs.cue_settings import CueRule, CueSettings
from motivic_stream.outputs.midi_cues import MidiCues
from tests.pianist import write_midi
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
        async with MidiCues(CueSettings(port="", rules=RULES), "jack") as cues:
            heard = stack.enter_context(desk(tmp_path / "heard", "Motivic cues"))
            cues.send([boundary(strength=1)])
            await until(lambda: heard()[-2:] == ["90247f", "802400"])
            cues.send([motive("begun", salience=1)])
        await until(lambda: heard()[-2:] == ["90277f", "802700"])

    monkeypatch.setattr(midi_cues, "DRAIN", 1)
    with ExitStack() as stack:
        asyncio.run(run(stack))


def test_a_port_is_awaited_and_cleared_after_each_unplug(jack, tmp_path, caplog):
    async def run():
        async with MidiCues(CueSettings(port="desk", rules=RULES), "jack") as cues:
            cues.send([boundary()])
            await until(lambda: cues.dropped["midi_cues_unsent"] == 2)
            for _ in range(3):
                with desk(tmp_path / "heard") as heard:
                    await until(lambda: heard() == ALL_OFF)
                    cues.send([motive("begun", salience=1)])
                    await until(lambda: heard() == [*ALL_OFF, "90277f"])
                await until(lambda: not cues.connected)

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
