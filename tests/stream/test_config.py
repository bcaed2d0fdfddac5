import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from motivic import Analyzer
from motivic_stream.config import MAX_FILE_BYTES, Config, keys, load_config, profiles
from motivic_stream.errors import MotivicError

TEXT = 'name = "Flügel"\nmemory = "kept.json"\n[lines]\nchord_window = 0\n'


@pytest.fixture
def load(tmp_path):
    def write_and_load(data):
        path = tmp_path / "motivic.toml"
        path.write_bytes(data if isinstance(data, bytes) else data.encode())
        return load_config(path)

    return write_and_load


@pytest.mark.parametrize("name", ["drums", "gallery", "mpe", "solo"])
def test_a_profile_changes_something_and_runs(name):
    config = load_config(name)
    assert config != Config()
    analyzer = Analyzer(config)
    said = analyzer.feed([0x90, 60, 80], 0) + analyzer.finish()
    assert [event.pitch for event in said if event.type == "note"] == [60]


def test_the_piano_profile_is_the_defaults():
    assert load_config("piano") == load_config(None) == Config()


def test_what_the_profiles_suggest_in_comments_is_valid(load):
    for path in profiles().values():
        lines = path.read_text().splitlines()
        load(
            "\n".join(
                s[2:] if s[:3] == "# [" or (s[:2] == "# " and " = " in s) else s for s in lines
            )
        )


@pytest.mark.parametrize("saved", ["\ufeff" + TEXT, TEXT.replace("\n", "\r\n"), TEXT.rstrip()])
def test_a_file_from_any_editor_reads_the_same(load, saved):
    assert load(saved) == load(TEXT)


def test_paths_are_relative_to_the_file(load, tmp_path):
    config = load('plugins = ["a.py:on", "installed"]\n' + TEXT + '[named_motives]\nA = "a.mid"')
    assert config.memory == tmp_path / "kept.json"
    assert config.named_motives == {"A": tmp_path / "a.mid"}
    assert config.plugins == (str(tmp_path / "a.py:on"), "installed")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[lines]\nchord_windw = 0", "`lines.chord_windw`; did you mean `lines.chord_window`?"),
        ("[Lines]", "`Lines`; did you mean `lines`?"),
        ("[lines]\nidle_reset = 5", "did you mean `idle_reset`, above the first table?"),
        ("[mqtt]\npassword = 'x'", "did you mean `mqtt.password_file`?"),
        ("[[cues]]\nname = 'Call'", "`cues[0].name`; a rule names its cue with `motive`"),
        ("[[cues]]\nmotiv = 'Call'", "did you mean `motive`?"),
        ("[[cues]]\nmemory = 'a'", "belongs above the first table"),
        ("[midi_cues]\nrules = [{cc = 1}]", "a rule has on, source, motive"),
        ("[embedded]\nport = '80'", "`embedded.port`: Expected `int`, got `str`"),
        ("[lines]\nchord_window = nan", "`lines.chord_window`"),
        ("memory = 3", "`memory`: Expected a path"),
        (r'record = "D:\takes\new"', r'"D:\takes\new" has a control character'),
        (r'record = "C:\Users\ann"', "in single quotes"),
        (r'record = "D:\music"', "in single quotes"),
        (r'plugins = ["lights\flash.py"]', "in single quotes"),
        (r'named_motives.bell = "tunes\bell.mid"', "in single quotes"),
        (r'mqtt.ca_file = "a\u0000"', "control character"),
        ("idle_reset = 0,5", "line 1"),
        ("a = " + "[" * 5000, "nested too deeply"),
        ("idle_reset = " + "9" * 5000, "not valid TOML"),
        (TEXT.encode("utf-16"), "save it again as UTF-8"),
        ("#" * (MAX_FILE_BYTES + 1), "at most"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_a_mistake_is_named(load, text, message):
    with pytest.raises(MotivicError, match=r"motivic\.toml") as error:
        load(text)
    assert message in str(error.value)


def test_a_missing_file_lists_the_profiles():
    with pytest.raises(MotivicError, match=r"no such file or profile .*solo"):
        load_config("slo")


@settings(derandomize=True, deadline=None)
@given(
    st.sampled_from(keys()), st.sampled_from(["-1", "0", "inf", "''", "[]", "[1]", "{}", "true"])
)
def test_any_value_is_refused_or_works(tmp_path_factory, key, value):
    path = tmp_path_factory.getbasetemp() / "any.toml"
    path.write_text(f"{key} = {value}")
    try:
        analyzer = Analyzer(load_config(path))
    except MotivicError as error:
        assert f"`{key.partition('.')[0]}" in str(error)
    else:
        analyzer.feed([0x90, 60, 80], 0)
        assert analyzer.finish()[-1].notes_read == 1


def test_the_manual_has_every_setting_with_its_default(load):
    page = (Path(__file__).parents[2] / "docs" / "configuration.md").read_text()
    rows = dict(re.findall(r"^\| `([\w.]+)` \| (.*?) \|", page, re.MULTILINE))
    tables = {key.rpartition(".")[0] for key in keys()}
    assert set(rows) == set(keys()) - tables
    defaults = [f"{key} = {value.strip('`')}" for key, value in rows.items() if value[0] == "`"]
    assert load("\n".join(defaults)) == Config()
