import asyncio

import pytest

from motivic.catalog import Catalog
from motivic_stream import MotivicError
from motivic_stream.config import Config
from motivic_stream.plugins import plugin as plugins
from motivic_stream.plugins.actions import Actions
from motivic_stream.plugins.plugin import Plugin
from motivic_stream.state import Now
from tests.servers import until
from tests.stream.samples import boundary, key, motive, note


def run(spec, said, then=None):
    async def main():
        async with Plugin(spec, Actions(Config(), {}, {})) as plugin:
            plugin.send(said)
            if then:
                await then(plugin)
        return plugin

    return asyncio.run(main())


@pytest.mark.parametrize("kind", ["def", "async def"])
def test_every_event_arrives_in_order_before_the_end(script, kind):
    spec = script(f"{kind} on_event(event): keep(event.pitch)")
    assert not run(spec, [note(pitch) for pitch in range(128)]).dropped
    assert script.kept == [str(pitch) for pitch in range(128)]


def test_the_annotation_chooses_the_events_and_the_spec_the_function(script):
    spec = script("def cue(event: events.Boundary | events.Motive): keep(type(event).__name__)")
    run(f"{spec}:cue", [note(), boundary(), note()])
    assert script.kept == ["Boundary"]


def test_an_entry_point_is_loaded_by_name(script, tmp_path, monkeypatch):
    script("def cue(event): keep(event.pitch)")
    info = tmp_path / "listener-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: listener\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[motivic.plugins]\nlamp = listener:cue\n")
    monkeypatch.syspath_prepend(tmp_path)
    run("lamp", [note(61)])
    assert script.kept == ["61"]
    with pytest.raises(MotivicError, match=r"installed plugin \(.*lamp"):
        run("lmap", [])


def test_tasks_of_an_async_plugin_run_between_events(script):
    spec = script("""
        tasks = []
        async def later():
            await asyncio.sleep(0.05)
            keep("later")
        async def on_event(event): tasks.append(asyncio.create_task(later()))
    """)
    run(spec, [note()], lambda plugin: until(lambda: script.kept == ["later"]))


@pytest.mark.parametrize("fault", ["1 / 0", "sys.exit(3)", "raise asyncio.CancelledError"])
def test_errors_are_counted_and_logged_once(script, caplog, fault):
    spec = script(f"def on_event(event):\n if event.pitch: {fault}\n keep('well')")

    async def more(plugin):
        for count in range(1, 20):
            plugin.send([note()])
            await until(lambda count=count: plugin.dropped["plugin_errors"] == count)
        plugin.send([note(0)])

    run(spec, [], more)
    assert script.kept == ["well"]
    assert caplog.text.count("raised") == caplog.text.count("(listener.py, line 7)") == 1


@pytest.mark.parametrize(
    ("fault", "said"), [("os._exit(1)", "exited"), ("time.sleep(999)", "no answer")]
)
def test_a_dead_or_hung_plugin_is_started_again(script, caplog, monkeypatch, fault, said):
    spec = script(f"async def on_event(event):\n if event.pitch: {fault}\n keep('well')")

    async def recover(plugin):
        with monkeypatch.context() as patch:
            patch.setattr(plugins, "HUNG", 0.1 if "sleep" in fault else 60)
            plugin.send([note()])
            await until(lambda: plugin.dropped["plugin_restarts"])
        await until(lambda: plugin.send([note(0)]) or script.kept)

    assert run(spec, [], recover).dropped["plugin_lost"] == 1
    assert said in caplog.text


def test_a_spinning_plugin_has_a_bounded_queue_and_cannot_hold_up_the_end(
    script, caplog, monkeypatch
):
    monkeypatch.setattr(plugins, "GRACE", 0.1)
    monkeypatch.setattr(plugins, "QUEUE_LIMIT", 10)
    spec = script("async def on_event(event):\n while True: pass")

    async def flood(plugin):
        await until(lambda: "slow or blocked" in caplog.text)
        plugin.send([note()] * 100)

    assert run(spec, [note()], flood).dropped["plugin_overflow"] == 90
    assert "did not finish" in caplog.text


def test_a_plugin_that_has_fallen_behind_skips_old_events(script):
    async def old_then_new(plugin):
        plugin._put((-1e9, note(1)))
        plugin.send([note(2)])

    plugin = run(script("def on_event(event): keep(event.pitch)"), [], old_then_new)
    assert (script.kept, plugin.dropped) == (["2"], {"plugin_stale": 1})


@pytest.mark.parametrize(
    ("code", "cause"), [("def on_event(:", "line 6"), ("x = 1", "no function on_event")]
)
def test_a_plugin_that_can_never_load_stops_the_start(script, code, cause):
    with pytest.raises(MotivicError, match=cause):
        run(script(code), [])


def test_a_missing_file_stops_the_start(script):
    with pytest.raises(MotivicError, match="no such file"):
        run(str(script.path), [])


def test_a_plugin_that_fails_while_loading_is_tried_again(script, caplog):
    spec = script("""
        if not os.path.getsize(__file__ + ".out"):
            keep("first")
            raise ConnectionError("the lamp is off")
        def on_event(event): keep("well")
    """)
    run(spec, [], lambda plugin: until(lambda: plugin.send([note()]) or "well" in script.kept))
    assert "ConnectionError: the lamp is off" in caplog.text


@pytest.mark.parametrize("others", ["rest=[]", "*rest", "**rest"])
def test_a_plugin_that_asks_for_no_context_is_given_none(script, others):
    spec = script(f"""
        def on_start(event): keep("helper")
        def on_event(event, {others}): keep(bool(rest))
    """)
    assert not run(spec, [note()]).dropped
    assert script.kept == ["False"]


@pytest.mark.parametrize("signature", ["()", "(context)", "(show: Context)"])
@pytest.mark.parametrize("kind", ["def", "async def"])
def test_hooks_run_before_the_first_event_and_after_the_last(script, kind, signature):
    spec = script(f"""
        {kind} on_start{signature}: keep("start")
        def on_event(event): keep(event.pitch)
        {kind} on_stop{signature}: keep("stop"); 1 / 0
    """)
    assert run(spec, [note(1), note(2)]).dropped == {"plugin_errors": 1}
    assert script.kept == ["start", "1", "2", "stop"]


def test_the_context_has_the_state_even_after_a_restart(script):
    spec = script("""
        def on_start(context): keep(f"start:{context.catalog.next_id}")
        def on_event(event: events.Note, context):
            if not event.pitch: os._exit(1)
            keep((context.bpm, context.key.name, len(context.catalog.motives)))
    """)

    async def crash(plugin):
        plugin.retain("piano", Catalog(next_id=5))
        plugin.retain("piano", Now(bpm=90.0, key=key(0, 0, "major", "C")))
        plugin.send([motive("discovered"), key(1, 7, "major", "G"), note()])
        await until(lambda: len(script.kept) == 4)
        plugin.send([note(0)])
        await until(lambda: plugin.dropped["plugin_restarts"])
        await until(lambda: len(script.kept) == 5)
        plugin.send([note()])

    run(spec, [], crash)
    assert " ".join(script.kept) == "start:5 (90.0, 'G', 1) start:5 (90.0, 'C', 0)"
