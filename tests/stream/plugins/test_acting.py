"""Plugins that act, in the live loop, with a real broker and real JACK ports."""

import asyncio

import msgspec
import pytest

from motivic_stream.clock import StreamClock
from motivic_stream.config import Config
from motivic_stream.live.hub import open_hub
from motivic_stream.midi import echoes, outlet
from motivic_stream.midi.echoes import EchoFilter, expect_echo
from motivic_stream.midi.settings import InputSettings
from motivic_stream.mqtt.settings import MqttSettings
from motivic_stream.plugins import plugin
from motivic_stream.plugins.context import Context
from motivic_stream.requests import REQUESTS
from motivic_stream.sources.port import find_ports, hear_ports
from tests.pianist import Pianist, write_midi
from tests.servers import until, wait_for
from tests.stream.plugins.synthesizer import synthesizer
from tests.stream.samples import beat, played


@pytest.fixture(autouse=True)
def nothing_sent(monkeypatch):
    monkeypatch.setattr(echoes, "_sent", {})


@pytest.fixture
def perform(mosquitto, script, monkeypatch):
    monkeypatch.setattr(outlet, "DRAIN", 0.5)

    def run(code, scenario, **settings):
        async def work():
            async with open_hub(config, quiet=True, needs_broker=True) as hub:
                await scenario(hub, hub.add("piano", StreamClock()))

        mqtt, input = MqttSettings(broker=mosquitto.url), InputSettings(backend="jack")
        config = Config(plugins=(script(code),), mqtt=mqtt, input=input, **settings)
        asyncio.run(work())

    return run


def test_it_commands_and_publishes_from_the_start_to_the_end(
    script, motivic, mosquitto, subscriber, tmp_path
):
    spec = script("""
        def on_start(context): context.publish("motive", b"start")
        def on_event(event: events.Motive, context):
            if event.phase == "discovered":
                context.send(commands.Name(id=event.id, name="Call"))
                for bad in commands.Name(id=99, name="x"), commands.Sensitivity(value=2):
                    try: context.send(bad)
                    except ValueError as error: context.publish("refused", str(error))
        def on_stop(context):
            context.send(commands.Reset())
            context.publish("the/end", {"names": [m.name for m in context.catalog.motives]})
    """)
    tune = write_midi(tmp_path / "tune.mid", played([0] * 500))
    show = motivic("replay", tune, "--speed=10", "--broker", mosquitto.url, "--plugin", spec)
    subscriber.wait("motive", lambda event: event["name"] == "Call")
    subscriber.wait("plugin/listener/refused", lambda error: "<= 1" in error)
    assert show.stop() == 0
    subscriber.wait("status", "offline".__eq__)
    assert subscriber.payloads("plugin/listener/motive") == ["start"]
    assert subscriber.payloads("plugin/listener/refused")[0] == "no motive has the id 99"
    assert "Call" in subscriber.payloads("plugin/listener/the/end")[0]["names"]


def test_each_source_has_a_context_of_its_own(perform, script):
    async def scenario(hub, piano):
        await hub.remove(hub.add("organ", StreamClock()))
        await until(lambda: "-organ" in script.kept)

    code = """
        def on_start(context): keep("+" + context.source)
        def on_event(event): pass
        def on_stop(context): context.publish("bye", ""); keep("-" + context.source)
    """
    perform(code, scenario)
    assert script.kept == ["+piano", "+organ", "-organ", "-piano"]


@pytest.mark.parametrize(
    "call",
    [
        *["play(128)", "play(60, velocity=0)", "play(60, channel=0)", "play(60, length=1e9)"],
        *["play(60, at=float('nan'))", "play(60.5)", "send('reset')", "publish('a/#', 1)"],
        *["publish('', 1)", "publish('a\\0', 1)", "publish('a', 'x' * 70_000)"],
    ],
)
def test_an_unfit_call_is_refused_where_it_is_made(call):
    with pytest.raises((ValueError, TypeError)):
        eval(f"context.{call}", {"context": Context("piano", pytest.fail)})


@pytest.mark.parametrize("kind", REQUESTS.values())
def test_every_command_can_be_sent(kind):
    values = {"id": 1, "name": "é", "into": None, "value": 0.5}
    command = kind(**{f.name: values[f.name] for f in msgspec.structs.fields(kind) if f.required})
    calls = []
    Context("piano", calls.append).send(command)
    assert [call.command.unpack() for call in calls] == [command]


@pytest.mark.parametrize(("now", "due"), [(10.1, 10.5), (10.6, 11.0), (13.2, 13.5)])
def test_the_next_beat_is_counted_on_from_the_latest(now, due):
    context = Context("piano", lambda call: now)
    assert context.next_beat() == now
    context.beat = beat(10.0, 1)
    assert context.next_beat() == pytest.approx(due)


def test_notes_come_in_order_of_time_and_a_key_is_struck_again(perform, jack, tmp_path):
    code = """
        def on_start(context):
            now = context.time()
            context.play(0x40, at=now + 1.2, length=0.05, velocity=1, channel=16)
            context.play(0x3c, at=now + 1.0, length=0.1)
            context.play(0x3c, length=500)
            context.play(0x41, at=now - 5)
        def on_event(event): pass
    """
    notes = ["903c50", "803c00", "903c50", "803c00", "9f4001", "8f4000"]

    async def scenario(hub, performer):
        await until(lambda: len(synth.notes) == len(notes))
        assert hub._fanout.dropped == {"plugin_notes_late": 1}

    with synthesizer(tmp_path / "heard") as synth:
        perform(code, scenario, midi_out="Synth")
        assert synth.notes == notes


@pytest.mark.parametrize(
    "ending",
    [
        "context.stop_playing()",
        "os._exit(1)",
        "asyncio.get_running_loop().call_later(0.1, os._exit, 1)",
        "time.sleep(999)",
        None,
    ],
)
def test_no_note_outlasts_its_plugin(perform, jack, tmp_path, monkeypatch, ending):
    code = f"""
        async def on_event(event: events.Note, context):
            if event.pitch == 1:
                context.play(0x3c, length=500)
                context.play(0x3e, at=event.t + 400)
            else:
                {ending}
    """

    async def scenario(hub, performer):
        performer.feed([0x90, 1, 80], 0, 0)
        await until(lambda: synth.notes)
        if ending:
            monkeypatch.setattr(plugin, "HUNG", 0.1 if "sleep" in ending else 60)
            performer.feed([0x90, 90, 80], 5, 0)
            await until(lambda: len(synth.notes) == 2)
            monkeypatch.setattr(plugin, "HUNG", 60)

    with synthesizer(tmp_path / "heard") as synth:
        perform(code, scenario, midi_out="Synth")
        wait_for(lambda: synth.notes == ["903c50", "803c00"], "the note's end")


def test_a_note_that_an_unplug_cut_off_is_ended_when_the_port_returns(perform, jack, tmp_path):
    code = """
        def on_event(event: events.Note, context):
            context.play(0x3c, length=500) if event.pitch == 1 else context.stop_playing()
            keep("done")
    """

    async def scenario(hub, performer):
        with synthesizer(tmp_path / "first") as synth:
            await until(lambda: synth.heard)
            performer.feed([0x90, 1, 80], 0, 0)
            await until(lambda: synth.notes)
        await until(lambda: not hub.plugins[0]._actions._outlet._connected)
        performer.feed([0x90, 90, 80], 50, 0)
        with synthesizer(tmp_path / "second") as synth:
            await until(lambda: synth.notes == ["803c00"])

    perform(code, scenario, midi_out="Synth")


def test_what_a_thru_port_sends_back_is_not_heard(perform, jack, subscriber, tmp_path, monkeypatch):
    monkeypatch.setattr(echoes, "LONGEST_ECHO", 60)  # a loaded machine is slow to echo
    code = """
        def on_event(event: events.Note, context):
            for step in range(8):
                context.play(40 + step, at=context.time() + step / 20, length=0.02)
    """

    async def scenario(hub, performer):
        config = Config(name="piano", input=InputSettings(ports=("Thru", "Piano"), backend="jack"))
        with find_ports(config, []) as sources:
            hearing = asyncio.create_task(hear_ports([(performer, sources["piano"])], config.input))
            for pitch in (90, 91):
                await until(lambda pitch=pitch: piano.strike(pitch) and pitch in pitches())
                await until(lambda: synth.notes.count("802f00") == len(pitches()))
            hearing.cancel()
            await asyncio.wait([hearing])

    def pitches():
        return [note["pitch"] for note in subscriber.payloads("note")]

    with synthesizer(tmp_path / "heard", thru=True) as synth, Pianist() as piano:
        perform(code, scenario, midi_out="Synth")
    assert set(pitches()) == {90, 91}
    assert any(sent.echoed_at for sent in echoes._sent["Motivic plugins"])


def test_an_input_is_believed_to_echo_by_what_came_back_on_it(monkeypatch):
    thru, piano, t = EchoFilter(), EchoFilter(), 0
    monkeypatch.setattr(echoes, "perf_counter", lambda: t)
    verdicts = []
    for t in range(12):
        expect_echo(note := (0x90, 60 + t, 100), "out")
        if t >= 4:  # the cable is plugged in
            verdicts.append(thru.is_echo(note, t + 0.01))
            assert thru.is_echo((0x80, 60 + t, 0), t + 0.5) == verdicts[-1]
        if t % 4 == 3:  # the player happens to play the same
            assert not piano.is_echo(note, t + 0.01)
    assert verdicts == [False] * 2 + [True] * 6
