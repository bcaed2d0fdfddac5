"""The table of rules, and the addresses that OSC has with none."""

import re

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pythonosc.osc_message_builder import build_msg

from motivic import events
from motivic_stream.config import Config
from motivic_stream.outputs.cues import cue_outputs
from motivic_stream.outputs.cues.osc_messages import OscMessages
from motivic_stream.outputs.cues.rules import CUES, LEVELS, PHASES, CueRule, placeholders
from tests.stream import samples
from tests.stream.samples import NOW, WHO, beat, chord, key, levels, marker, motive, section

SAMPLES = {
    "segment": samples.boundary(level="segment"),
    "phrase": samples.boundary(),
    "ending": events.Ending(notes=((NOW, 60),), **WHO),
    "silence": events.Silence(since=NOW, **WHO),
    **{phase: motive(phase) for phase in PHASES},
    "cycle": samples.cycle("started"),
    "section": section(1, NOW),
    "marker": marker("Coda"),
    "beat": beat(NOW, None),
    "chord": chord(0, "maj", "C"),
    "key": key(NOW, 0, "major", "C major"),
    "presence": samples.presence(True),
    "absence": samples.presence(False),
    **dict.fromkeys(LEVELS, levels()),
}
PLAIN_PART = r"[^\x00- #*,/?\[\]{}\x7f-\U0010ffff]+"


def sent(rule, *said):
    messages = OscMessages([msgspec.convert(rule, CueRule)], defaults=False)
    return [(m.address, *m.arguments) for event in said for m in messages.of(event)]


def by_default(*said):
    messages = OscMessages([], defaults=True)
    return [(m.address, *m.arguments) for event in said for m in messages.of(event)]


@pytest.mark.parametrize("cue", CUES)
def test_each_cue_fires_on_its_own_event_alone_with_any_of_its_fields(cue):
    others = [samples.note(), samples.cycle("changed"), samples.cycle("ended"), chord(None, None)]
    others += [event for event in SAMPLES.values() if event != SAMPLES[cue]]
    fields = placeholders(CUES[cue]) | {"value": float}
    rule = {"on": cue, "osc": "/go", "args": [f"{{{name}}}" for name in fields]}
    assert not sent(rule, *others)
    [(address, *values)] = sent(rule, SAMPLES[cue])
    assert [type(value) for value in build_msg(address, values).params] == [*fields.values()]


@pytest.mark.parametrize(
    ("rule", "fits", "misfit"),
    [
        ({"motive": "a"}, motive("completed", name="a"), motive("completed", name="A")),
        ({"section": "trio"}, section(1, NOW, name="trio"), section(1, NOW)),
        ({"marker": "1", "piece": "sonata"}, marker("1"), marker("2")),
        ({"beat": 1}, beat(NOW, 1), beat(NOW, None)),
        ({"chord": "Gbm"}, chord(6, "min", "F#m7/A"), chord(6, "maj")),
        ({"chord": "Bb"}, chord(10, "maj"), chord(11, "maj")),
        ({"chord": "Cbdim"}, chord(11, "dim"), chord(11, "min")),
        ({"key": "a♯ minor"}, key(NOW, 10, "minor", ""), key(NOW, 10, "major", "")),
        ({"source": "piano"}, section(1, NOW), section(1, NOW, source="organ")),
    ],
    ids=lambda value: str(value) if isinstance(value, dict) else "",
)
def test_a_rule_can_be_narrowed(rule, fits, misfit):
    rule |= {"on": getattr(fits, "phase", fits.type), "osc": "/go"}
    assert (sent(rule, fits), sent(rule, misfit)) == ([("/go",)], [])


def test_arguments_keep_their_types_and_names_stay_text():
    args = [1, 1.0, True, "go", "{number}", "{name}", "{number}: {name}"]
    [message] = sent({"on": "marker", "osc": "/cue/{name}/go", "args": args}, marker("*/{at}"))
    expected = "/cue/%2A%2F%7Bat%7D/go", 1, 1.0, True, "go", 3, "*/{at}", "3: */{at}"
    assert repr(message) == repr(expected)


def test_what_has_no_name_goes_to_no_address_that_needs_one():
    assert not sent({"on": "section", "osc": "/cue/{name}/start"}, section(1, NOW))
    assert not sent({"on": "marker", "osc": "/cue/{name}/start"}, marker(""))
    assert len(by_default(section(1, NOW), marker(""), motive("begun"))) == 3


def test_a_level_is_the_highest_of_all_players_or_of_the_source_that_the_message_names():
    said = levels(density=10), levels(source="b"), levels(source="b", channel=3, density=1)
    assert sent({"on": "density", "osc": "/a"}, *said) == [("/a", 0.5)] * 3
    assert sent({"on": "density", "osc": "/{source}"}, *said)[1:] == [("/b", 0.25)] * 2


def test_named_things_and_levels_have_addresses_of_their_own():
    for event in motive("begun", name="Più 1"), section(1, NOW, name="Più 1"), marker("Più 1"):
        (address, *values), own = by_default(event)
        assert own == (f"{address}/Pi%C3%B9%201", *values)
    (_, _, _, *values), *own = by_default(levels())
    assert own == [(f"/motivic/piano/levels/{n}", v) for n, v in zip(LEVELS, values, strict=True)]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text("a _%20/é*\n", min_size=1, max_size=3) | st.text(min_size=1), unique=True))
def test_no_two_names_share_an_address(names):
    said = [motive("begun", source=name, name=name) for name in names]
    addresses = [address for address, *_ in by_default(*said)[1::2]]
    parts = [re.fullmatch(f"/motivic/({PLAIN_PART})/motive/({PLAIN_PART})", a) for a in addresses]
    assert len({part[1] for part in parts}) == len({part[2] for part in parts}) == len(names)


@pytest.mark.parametrize("names", [("a b", "a_b"), ("a_b", "a b"), ("é", "è")])
def test_the_second_of_two_sources_that_look_alike_is_spelt_out(names, caplog):
    first, second, again = by_default(*(samples.note(source=n) for n in (*names, names[0])))
    assert first == again and "%" not in first[0] and "%" in second[0]
    assert second[0].split("/")[2] in caplog.text


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ({"on": "phrase"}, "either"),
        ({"on": "phrase", "note": 1, "controller": 1}, "either"),
        ({"on": "phrase", "note": 1, "osc": "/a"}, "either"),
        ({"on": "density", "note": 1}, "steady"),
        ({"on": "loudness", "note": 1, "above": 100}, "from 0 to 1"),
        ({"on": "phrase", "note": 1, "motive": "fate"}, 'on = "completed"'),
        ({"on": "phrase", "note": 1, "above": 0.5}, 'on = "loudness"'),
        ({"on": "phrase", "note": 128}, "127"),
        ({"on": "phrase", "note": 1, "args": []}, "`args` does not go with `note`"),
        ({"on": "prase", "note": 1}, "'prase'.* phrase"),
        ({"on": "chord", "chord": "Am7", "note": 1}, "a root and a triad"),
        ({"on": "key", "key": "H moll", "note": 1}, "Bb minor"),
        ({"on": "beat", "osc": "cue/1"}, "starts with /"),
        ({"on": "beat", "osc": "/cue/1/level 0.5"}, "`args`"),
        ({"on": "beat", "osc": "/a/{name}"}, "no {name}, but .*bpm"),
        ({"on": "beat", "osc": "/a", "args": ["{next}"]}, "no {next}"),
        ({"on": "beat", "osc": "/a", "args": [2**31]}, "2147483647"),
        ({"on": "beat", "osc": "/a", "args": [1e39]}, "float"),
    ],
)
def test_a_rule_that_makes_no_sense_is_refused(rule, cause):
    with pytest.raises(msgspec.ValidationError, match=cause):
        msgspec.convert({"cues": [rule]}, Config)


@pytest.mark.parametrize(
    ("cues", "rules", "notes"),
    [
        ([], None, [36]),
        ([{"on": "phrase", "osc": "/a"}], None, [36]),
        ([], [], []),
        ([{"on": "phrase", "note": 1}], None, [1]),
        ([{"on": "phrase", "note": 1}], [{"on": "phrase", "note": 2}], [2, 1]),
    ],
)
def test_midi_rules_of_ones_own_replace_the_defaults(cues, rules, notes, monkeypatch):
    monkeypatch.setattr("motivic_stream.outputs.cues.MidiOut", lambda port, senders, _: senders)
    config = msgspec.convert({"cues": cues, "midi_cues": {"port": "", "rules": rules}}, Config)
    [[board]] = cue_outputs(config)
    assert [note for _, note, _ in board.hear(samples.boundary(), 0)] == notes


def test_rules_that_lead_nowhere_are_pointed_out(caplog):
    rules = CueRule(on="phrase", osc="/a"), CueRule(on="phrase", note=1)
    assert cue_outputs(Config(cues=rules)) == []
    assert "--osc" in caplog.text and "--midi-cues" in caplog.text
