import asyncio
import multiprocessing
import textwrap

import pytest

from motivic_stream import MotivicError
from motivic_stream.outputs import plugins
from motivic_stream.outputs.plugins import Plugin
from tests.servers import until
from tests.stream.samples import boundary, note

PRELUDE = """\
import asyncio, os, sys, time
from motivic import events
def keep(value):
    with open(__file__ + ".out", "a") as file:
        print(value, file=file)
"""


class Script:
    def __init__(self, path):
        self.path, self._out = path, path.with_suffix(".py.out")

    def __call__(self, code):
        self.path.write_text(PRELUDE + textwrap.dedent(code))
        self._out.touch()
        return str(self.path)

    @property
    def kept(self):
        return self._out.read_text().split()


@pytest.fixture
def script(tmp_path, monkeypatch):
    # A loaded machine may take long to start a process.
    for limit in ("LOADING_WAIT", "GRACE"):
        monkeypatch.setattr(plugins, limit, 60)
    yield Script(tmp_path / "listener.py")
    for child in multiprocessing.active_children():
        child.join(30)
    assert not multiprocessing.active_children()


def run(spec, said, then=None):
    async def main():
        async with Plugin(spec) as plugin:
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
