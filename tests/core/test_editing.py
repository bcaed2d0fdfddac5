"""An operator's commands on the catalog."""

import random

import pytest

from motivic import Analyzer, Config, events
from motivic.commands import Forget, Freeze, Merge, Mute, Name, Reset, Teach, Undo
from tests.benchmarks.corpus import messages
from tests.benchmarks.music import row, wander
from tests.core.form.test_sections import form
from tests.core.motives.playing import MOTIVE, OTHER, THEME, among, cues, moved, pitches


class Show:
    """An analyzer whose music and commands come one after another."""

    def __init__(self, catalog=None):
        self.analyzer, self.t, self._rng = Analyzer(), 0.0, random.Random(0)
        if catalog:
            self.analyzer.restore(catalog)

    def hear(self, notes, rest=3.0):
        start, feed = self.t, self.analyzer.feed
        said = [event for t, message in messages(notes) for event in feed(message, start + t)]
        self.t = start + max(onset + length for onset, length, *_ in notes) + rest
        return said + self.analyzer.advance(self.t)

    def play(self, *passages):
        """The ids of the occurrences that were cued."""
        said, rng = [], self._rng
        for passage in passages:
            said += self.hear(row(wander(rng, 5)), rest=rng.uniform(1, 4))
            said += self.hear(row(passage), rest=rng.uniform(3, 9))
        return [cue.id for cue in cues(said, "discovered", "completed")]

    def sections(self, letters):
        said = self.hear(form(letters)[0], rest=0.3)
        return list({e.since: e.id for e in said if type(e) is events.Section}.values())

    def obey(self, command):
        return self.analyzer.obey(command, self.t)

    @property
    def motives(self):
        return {motive.id: motive for motive in self.analyzer.catalog().motives}

    def restarted(self):
        show = Show(self.analyzer.catalog())
        show._rng = self._rng
        return show


@pytest.fixture
def show():
    show = Show()
    assert show.play(MOTIVE, MOTIVE, OTHER, OTHER, OTHER) == [1, 2, 2]
    return show


def test_a_muted_motive_is_counted_but_not_cued_even_after_a_reset_and_a_restart(show):
    show.obey(Mute(id=1))
    assert show.play(MOTIVE, OTHER) == [2]
    assert show.motives[1].count == 3
    show.obey(Reset())
    show = show.restarted()
    assert show.play(MOTIVE, MOTIVE) == []
    show.obey(Mute(id=1, muted=False))
    assert show.play(MOTIVE) == [1]


def test_a_motive_that_is_muted_under_way_is_abandoned(show):
    assert cues(show.hear(row(MOTIVE[:6]), rest=0))[-1].phase == "begun"
    show.obey(Mute(id=1))
    assert [cue.phase for cue in cues(show.hear(row(MOTIVE[6:])))] == ["abandoned"]


def test_merged_motives_are_cued_as_one_until_they_are_parted(show):
    show.obey(Name(id=1, name="Call"))
    [gone] = show.obey(Merge(id=2, into=1))
    assert (gone.type, gone.id, gone.into) == ("forgotten", 2, 1)
    show.obey(Reset())
    show = show.restarted()
    said = cues(show.hear(among(OTHER, MOTIVE)), "completed")
    assert [(cue.id, cue.name, cue.count) for cue in said] == [(1, "Call", 6), (1, "Call", 7)]
    show.obey(Merge(id=2, into=None))
    assert [motive.count for motive in show.motives.values()] == [3, 4]
    assert show.play(OTHER, MOTIVE) == [2, 1]


def test_two_forms_of_one_tune_are_cued_once_when_merged(show):
    show.obey(Name(id=1, name="Old"))
    show.obey(Teach(name="Call", notes=THEME))
    assert sorted(show.play(MOTIVE)) == [1, 3]
    show.obey(Merge(id=1, into=3))
    said = cues(show.hear(among(MOTIVE, seed=9)))
    assert [(cue.id, cue.phase) for cue in said] == [(3, "begun"), (3, "completed")]


def test_forgetting_is_undone_with_the_name_and_all_that_was_merged(show):
    show.obey(Name(id=1, name="Call"))
    show.obey(Merge(id=2, into=1))
    before = show.motives
    assert [event.id for event in show.obey(Forget(id=1))] == [1]
    assert show.motives == {}
    show.obey(Undo())
    assert show.motives == before
    assert show.play(OTHER) == [1]


def test_an_undo_never_gives_two_motives_one_name(show):
    show.obey(Name(id=1, name="Call"))
    show.obey(Forget(id=1))
    show.obey(Name(id=2, name="Call"))
    show.obey(Undo())
    assert {id: motive.name for id, motive in show.motives.items()} == {1: None, 2: "Call"}


def test_a_tune_that_is_taught_or_brought_back_replaces_its_discovered_twin(show):
    show.obey(Teach(name="Call", notes=THEME))
    assert show.play(MOTIVE) == [3]
    show.obey(Forget(id=3))
    assert show.play(MOTIVE, MOTIVE)[-1] > 3
    show.obey(Undo())
    assert show.play(MOTIVE) == [3]


def test_a_remembered_motive_outlasts_the_visitor_whose_motive_it_is_merged_into(show):
    show.obey(Forget(id=2))
    gallery = Show()
    gallery.analyzer = Analyzer(Config(idle_reset=60))
    gallery.analyzer.restore(show.analyzer.catalog())
    [visitors] = gallery.play(OTHER, OTHER)
    gallery.obey(Merge(id=1, into=visitors))
    gallery.analyzer.advance(gallery.t + 100)
    assert 1 in gallery.motives


def test_a_forgotten_section_that_has_returned_gets_its_name_back():
    show = Show()
    a, _ = show.sections("AB")
    show.obey(Name(id=a, name="Theme", of="section"))
    show.obey(Forget(id=a, of="section"))
    assert a not in show.sections("AC")
    show.obey(Undo())
    assert show.sections("A") == [a]


def test_what_was_just_played_is_kept():
    show = Show()
    show.hear(row(wander(random.Random(1), 12)))
    show.hear(row(MOTIVE))
    until = show.t - 1
    show.hear(row(OTHER))
    show.obey(Teach(name="Call", until=until))
    show.obey(Teach(name="Answer"))
    assert [pitches(m.notes) for m in show.motives.values()] == [
        [pitch for pitch, _ in steps] for steps in (MOTIVE, OTHER)
    ]
    assert [motive.count for motive in show.motives.values()] == [1, 1]
    assert show.play(moved(MOTIVE, 5)) == [1]


def test_a_stretch_of_time_is_taught_without_its_accompaniment():
    show, tune = Show(), row([*OTHER, *MOTIVE, *OTHER])
    show.hear(tune + [[onset, 0.2, 40 + k % 5, 50, 0] for k, (onset, *_) in enumerate(tune)])
    since, until = tune[len(OTHER)][0], tune[-len(OTHER) - 1][0]
    show.obey(Teach(name="Call", since=since - 0.05, until=until + 0.05))
    [taught] = [motive for motive in show.motives.values() if motive.name]
    assert pitches(taught.notes) == pitches(THEME)


def test_a_frozen_catalog_neither_grows_nor_shrinks_until_it_is_thawed():
    show = Show()
    show.play(MOTIVE, MOTIVE)
    show.obey(Freeze())
    before = show.analyzer.catalog()
    assert show.play(OTHER, OTHER, OTHER, MOTIVE) == [1]
    show.obey(Reset())
    show.analyzer.restart("again")
    after = show.analyzer.catalog()
    assert before.sections and before.without(after).size == after.without(before).size == 0
    show.obey(Freeze(frozen=False))
    assert show.play(OTHER, OTHER) == [2]


def test_a_part_has_its_parent_in_the_catalog():
    show = Show()
    show.play(MOTIVE, MOTIVE, MOTIVE, [*OTHER, *MOTIVE], [*OTHER, *MOTIVE])
    whole = max(show.motives.values(), key=lambda motive: len(motive.notes))
    assert (show.motives[1].parent, whole.parent) == (whole.id, None)


def test_sections_are_muted_merged_forgotten_and_brought_back():
    show = Show()
    a, b, c, _ = show.sections("ABCA")
    show.obey(Mute(id=b, of="section"))
    show.obey(Merge(id=c, into=a, of="section"))
    assert show.sections("BCA") == [a, a]
    assert show.restarted().sections("BCA")[-2:] == [a, a]
    show.obey(Forget(id=a, of="section"))
    assert show.analyzer.section is None
    assert [section.id for section in show.analyzer.catalog().sections] == [b]
    show.obey(Undo())
    assert show.sections("BC") == [a]
    show.obey(Forget(id=a, of="section"))
    assert min(show.sections("ABC")) > c


@pytest.mark.parametrize(
    ("command", "why"),
    [
        (Mute(id=9), "no motive has the id 9"),
        (Forget(id=99, of="section"), "no section has the id 99"),
        (Merge(id=2, into=2), "into itself"),
        (Merge(id=1, into=2), "merge the other one into it"),
        (Name(id=2, name="Call"), "has that name already"),
        (Teach(name="Call"), "has that name already"),
        (Teach(name="x", since=1e6), "no tune"),
        (Teach(name="x", notes=THEME[:2]), "3 to 512 notes"),
        (Teach(name="x", notes=THEME, since=0), "either"),
        (Undo(), "nothing to undo"),
    ],
)
def test_a_command_that_cannot_be_done_says_why_and_changes_nothing(show, command, why):
    show.obey(Name(id=1, name="Call"))
    before = show.analyzer.catalog()
    with pytest.raises(ValueError, match=why):
        show.obey(command)
    assert show.analyzer.catalog() == before


@pytest.mark.parametrize("seed", range(4))
def test_any_commands_at_any_time_close_each_cue_and_leave_a_catalog_that_reopens(seed):
    rng, analyzer, said = random.Random(seed), Analyzer(), []
    for t, message in messages(among(*rng.choices([MOTIVE, OTHER], k=14), seed=seed)):
        said += analyzer.feed(message, t)
        if rng.random() > 0.1:
            continue
        catalog = analyzer.catalog()
        of, entries = rng.choice([("motive", catalog.motives), ("section", catalog.sections)])
        if entries:
            one, other = {"id": rng.choice(entries).id, "of": of}, rng.choice(entries).id
            edits = [Name(**one, name=rng.choice("ab")), Mute(**one, muted=rng.random() < 0.3)]
            edits += [Merge(**one, into=other), Merge(**one, into=None), Forget(**one)] * 2
            others = [Undo(), Undo(), Reset(), Freeze(frozen=rng.random() < 0.3)]
            try:
                said += analyzer.obey(rng.choice([*edits, *others, Teach(name=str(t))]), t)
            except ValueError:
                continue
            catalog = analyzer.catalog()
            reopened = Show(catalog).analyzer.catalog()
            for kind in ("motives", "sections"):
                assert marks(getattr(reopened, kind)) == marks(getattr(catalog, kind))
    under_way = set()
    for cue in cues(said + analyzer.finish()):
        key = cue.id, cue.channel, cue.line
        assert (key in under_way) == (cue.phase == "abandoned") or cue.phase == "completed"
        under_way = under_way | {key} if cue.phase == "begun" else under_way - {key}
    assert not under_way


def marks(entries):
    return {each.id: (each.name, each.muted, each.into, each.count) for each in entries}
