"""Runs the code in the README and the manual."""

import json
import os
import re
import shlex
import subprocess
import sys
import tomllib

import pytest
from jsonschema import Draft7Validator

from motivic_stream import schemas
from motivic_stream.cli.parser import _parse
from motivic_stream.config import load_config
from tests.pianist import write_midi
from tests.project.tools import ROOT, background, play_once
from tests.stream.samples import played

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(
    r"(?:^|&& |\| )(?:\$ )?(?:\w+=\S+ )*(?:\S*/)?motivic ([^|&>\n]*)", re.MULTILINE
)


def blocks(*languages):
    return [
        pytest.param(
            re.sub(rf"(?m)^{block[1]}", "", block[3]),
            id=f"{page.name}:{block.string.count(chr(10), 0, block.start()) + 1}",
        )
        for page in PAGES
        for block in FENCE.finditer(page.read_text())
        if block[2] in languages
    ]


@pytest.mark.parametrize("code", blocks("python"))
def test_python_runs_and_prints(code, tmp_path, request, motivic):
    script, tune = tmp_path / "example.py", write_midi(tmp_path / "tune.mid", played())
    is_plugin, is_subscriber = "def on_event" in code, "subscribe(" in code
    if not (is_plugin or is_subscriber):
        script.write_text(code)
        assert subprocess.check_output([sys.executable, script], cwd=tmp_path)
        return
    broker = request.getfixturevalue("mosquitto")
    replay = ["replay", tune, "--speed", 50, "--broker", broker.url]
    script.write_text(code.replace("1883", str(broker.port)))
    if is_plugin:
        show = motivic(*replay, "--quiet", "--plugin", script)
        assert show.finish() == 0
        assert show.out and "raised" not in show.err
        return
    assert "1883" in code, "name the broker, so that the test's own can take its place"
    with background([sys.executable, "-u", script], tmp_path / "log") as until:
        assert "Traceback" not in until(lambda said: said or play_once(motivic(*replay)))


@pytest.mark.parametrize("text", blocks("toml"))
def test_toml_loads(text, tmp_path):
    if "project" not in tomllib.loads(text):
        (tmp_path / "example.toml").write_text(text)
        load_config(tmp_path / "example.toml")


@pytest.mark.parametrize("text", blocks("json"))
def test_json_events_fit_their_schemas(text):
    if kind := (payload := json.loads(text)).get("type"):
        Draft7Validator(schemas.documents()[f"schemas/{kind}.json"]).validate(payload)


def test_command_lines_parse(capsys):
    texts = [block.values[0].replace("\\\n", " ") for block in blocks("sh", "bash", "console")]
    lines = [line for text in texts for line in COMMAND.findall(text)]
    assert len(lines) > 5
    for line in lines:
        try:
            _parse(shlex.split(line, comments=True))
        except SystemExit as exit:
            assert not exit.code, f"motivic {line}\n{capsys.readouterr().err}"


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=os.path.basename)
def test_links_lead_somewhere(page):
    prose = FENCE.sub("", page.read_text())
    for file, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_the_readme_leads_to_every_page():
    readme, *manual = PAGES
    assert [page.name for page in manual if f"(docs/{page.name})" not in readme.read_text()] == []


def test_the_reference_names_every_topic_and_field():
    pages = [ROOT / "docs" / f"{name}.md" for name in ("events", "state", "requests", "rooms")]
    words = set(re.findall(r"(?<=`)\w+(?=`)|(?<=## )\w+", "".join(p.read_text() for p in pages)))
    parts = schemas.asyncapi()["components"]["schemas"].values()
    assert {field for part in parts for field in part["properties"]} - words == set()
    assert {channel.kind.rpartition("/")[2] for channel in schemas.CHANNELS} - words == set()
