"""Seeded sections, each in a register of its own and with a breath after it, in various forms."""

import random

import pytest

from motivic import Analyzer, Config, events
from motivic.catalog import Catalog, KnownSection
from motivic.commands import Name
from motivic.form import repertoire
from motivic.motives import MotiveSettings
from tests.benchmarks import music
from tests.benchmarks.corpus import analyse, messages, perform
from tests.core.motives.playing import moved, play


def section(letter, semitones=0, stretch=1.0):
    rng, register = random.Random(letter), {"A": 0, "B": -12, "C": 12}.get(letter, 0) + semitones
    notes = music.row(moved([*music.wander(rng, 27), (72, 1.5)], register, stretch))
    chords = [[t, 0.3, rng.randint(36, 47) + register, 60, 0] for t, *_ in notes[::2]]
    return notes + chords


def one_after_another(*parts):
    """The notes, and when each part begins."""
    notes, starts = [], []
    for part in parts:
        starts.append(max([onset + length for onset, length, *_ in notes], default=-0.3) + 0.3)
        notes += [[starts[-1] + onset, *rest] for onset, *rest in part]
    return notes, starts


def form(letters):
    return one_after_another(*map(section, letters))


def sections(said):
    """A later event with the same start corrects an earlier one."""
    return list({e.since: e for e in said if type(e) is events.Section}.values())


def test_a_rondo_is_told_as_it_unfolds():
    notes, starts = form("AABACA")
    told = sections(analyse(notes))
    a, b, c = dict.fromkeys(event.id for event in told)
    assert [(e.id, e.count) for e in told] == [(a, 1), (a, 2), (b, 1), (a, 3), (c, 1), (a, 4)]
    assert [event.since for event in told] == pytest.approx(starts, abs=0.01)
    assert all(event.t - event.since < 5 for event in told)
    assert all(event.t - event.since < 3 for event in told if event.id == a)
    assert told[1].earlier == pytest.approx(0, abs=0.01)
    assert [event.earlier is None for event in told] == [True, False, True, False, True, False]


@pytest.mark.parametrize("seed", range(3))
def test_a_return_may_be_in_another_key_and_tempo_and_varied(seed):
    rng = random.Random(seed)
    varied = [[t, d, p + (rng.random() < 0.1), *r] for t, d, p, *r in section("A", 5, 0.8)]
    notes, starts = one_after_another(section("A"), section("B"), varied)
    first, *_, last = sections(analyse(notes))
    assert (last.id, last.transposition) == (first.id, 5)
    assert (last.since, last.earlier) == pytest.approx((starts[2], 0), abs=0.6)
    assert last.tempo == pytest.approx(1.25, abs=0.1)


def test_a_loop_of_four_chords_is_one_section_and_its_bars_are_not():
    triads = [(48, 52, 55), (43, 50, 59), (45, 52, 60), (41, 48, 57)] * 12
    beats = [[i * 0.5, 0.4, pitch, 70, 0] for i, triad in enumerate(triads) for pitch in triad]
    told = sections(analyse(perform(beats, 1)))
    assert {event.id for event in told} == {1}
    assert 2 <= len(told) <= 6


def test_music_that_never_returns_has_no_return():
    told = sections(analyse(music.row(music.wander(random.Random(1), 1500))))
    assert [event.count for event in told] == [1] * len(told)


def rehearsed():
    analyzer = Analyzer()
    middle = sections(play(analyzer, form("ABC")[0]))[1]
    analyzer.obey(Name(id=middle.id, name="trio", of="section"), 100)
    return analyzer, middle.id


def test_a_section_named_at_the_rehearsal_is_cued_from_its_first_statement():
    rehearsal, id = rehearsed()
    concert = Analyzer()
    concert.restore(rehearsal.catalog())
    assert concert.catalog() == rehearsal.catalog()
    notes, starts = one_after_another(section("D"), section("B", 0, 1.1))
    last = sections(play(concert, notes))[-1]
    assert (last.id, last.name, last.earlier, last.count) == (id, "trio", None, 2)
    assert last.since == pytest.approx(starts[1], abs=0.01)
    assert last.t < starts[1] + 3


def test_a_reset_keeps_only_named_sections_unless_the_catalog_is_frozen():
    analyzer, id = rehearsed()
    frozen = Analyzer(Config(motives=MotiveSettings(frozen=True)))
    frozen.restore(before := analyzer.catalog())
    play(frozen, one_after_another(section("D"), [n for n in section("A") if n[0] > 5])[0])
    for each in (analyzer, frozen):
        each.reset(200)
    assert [known.id for known in analyzer.catalog().sections] == [id]
    assert [(s.id, s.notes) for s in frozen.catalog().sections] == [
        (s.id, s.notes) for s in before.sections
    ]
    assert analyzer.section is None


def test_memory_is_bounded_and_a_name_outlasts_it(monkeypatch):
    monkeypatch.setattr(repertoire, "TAPE_CHORDS", 100)
    analyzer, _ = rehearsed()
    play(analyzer, form("DEFGHIJKLMNO")[0], start=100)
    assert len(analyzer.catalog().sections) < 12
    assert sections(play(analyzer, section("B"), start=400))[-1].name == "trio"


def test_a_section_that_is_named_and_then_corrected_keeps_its_name():
    analyzer, told = Analyzer(), []
    for t, message in messages(perform(music.first(1500, music.piano(1)), 1)):
        for event in sections(analyzer.feed(message, t)):
            analyzer.obey(Name(id=event.id, name=str(event.id), of="section"), t)
            told.append(event)
    assert len({event.since for event in told}) < len(told)
    assert {event.id for event in told} == {known.id for known in analyzer.catalog().sections}


def test_only_a_known_section_can_be_named_and_a_name_is_used_once():
    analyzer, id = rehearsed()
    for wanted, cause in ((99, "no section has the id 99"), (1, f"section {id} has that name")):
        with pytest.raises(ValueError, match=cause):
            analyzer.obey(Name(id=wanted, name="trio", of="section"), 100)


@pytest.mark.parametrize("notes", [((0, 200),), ((5, 60),), ((float("nan"), 60),)], ids=str)
def test_an_unfit_section_is_refused(notes):
    with pytest.raises(ValueError, match="section's notes"):
        Analyzer().restore(Catalog(sections=(KnownSection(id=1, count=1, seconds=2, notes=notes),)))
