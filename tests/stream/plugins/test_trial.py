"""`analyze --plugin` and `analyze --memory`."""

import json

import pytest

from motivic.catalog import Catalog, KnownMotive
from motivic_stream.storage.memory_file import write
from tests.pianist import write_midi
from tests.stream.samples import played


@pytest.fixture
def analyze(motivic, tmp_path):
    tune = write_midi(tmp_path / "tune.mid", played())

    def run(*options, status=0):
        done = motivic("analyze", "--format=jsonl", tune, *options)
        assert done.finish() == status
        return [json.loads(line) | {"run": ""} for line in done.out.splitlines()], done.err

    return run


def test_a_plugin_that_only_listens_gets_every_event_and_changes_none(analyze, script):
    said, printed = analyze("--plugin", script("def on_event(event): print(event.seq)"))
    assert said == analyze()[0]
    assert printed.split() == [str(event["seq"]) for event in said]


def test_commands_take_effect_at_once_and_the_rest_is_logged(analyze, script):
    spec = script("""
        def on_start(context): context.play(61, at=2, length=0.25)
        async def on_event(event: events.Motive, context):
            if event.phase == "discovered":
                assert context.time() == event.t and context.catalog.motives
                context.send(commands.Name(id=event.id, name="Call"))
        def on_stop(context): context.publish("names", [m.name for m in context.catalog.motives])
    """)
    said, logged = analyze("--plugin", spec)
    assert [e["name"] for e in said if e["type"] == "motive"] == [None, "Call", "Call"]
    assert "0:02.0 listener plays C#4 for 0.25 s" in logged
    assert 'motivic/tune/plugin/listener/names ["Call"]' in logged


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("def on_event(event, context): context.play(200)", "not 200 (listener.py, line 6)"),
        ("1 / 0", "cannot load"),
    ],
)
def test_a_faulty_plugin_is_named_in_one_line(analyze, script, code, cause):
    [line] = analyze("--plugin", script(code), status=1)[1].splitlines()
    assert cause in line


def test_a_shows_configuration_starts_no_plugin_and_needs_no_memory(analyze, script, tmp_path):
    script("def on_event(event): keep(event)")
    (config := tmp_path / "show.toml").write_text('plugins = ["listener.py"]\nmemory = "gone.json"')
    assert analyze("--config", config)[0] and not script.kept


@pytest.mark.parametrize(
    ("sources", "options", "chosen"),
    [
        (["live"], [], "live"),
        (["live", "tune"], [], "tune"),
        (["live", "tune"], ["--name=live"], "live"),
        (["live", "hall"], [], None),
        (["live"], ["--name=hall"], None),
    ],
)
def test_the_memory_of_one_source_is_read_and_never_written(
    analyze, tmp_path, sources, options, chosen
):
    notes = tuple((t, message[1]) for t, message in played([0]) if message[2])
    motives = {s: KnownMotive(id=7, name=s, notes=notes, count=2, salience=0.5) for s in sources}
    (folder := tmp_path / "memory").mkdir()
    write(file := folder / "memory.json", {s: Catalog(motives=(m,)) for s, m in motives.items()})
    before = file.read_bytes()
    said, logged = analyze("--memory", file, *options, status=0 if chosen else 1)
    if chosen:
        assert {(e["id"], e["name"]) for e in said if e["type"] == "motive"} == {(7, chosen)}
    else:
        assert "give --name" in logged and "'live'" in logged
    assert list(folder.iterdir()) == [file] and file.read_bytes() == before
