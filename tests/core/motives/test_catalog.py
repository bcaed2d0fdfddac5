import random

import pytest

from motivic import Analyzer, Config, events
from motivic.catalog import Catalog, KnownMotive
from motivic.miner import MinerSettings
from motivic.motives import MotiveSettings
from tests.benchmarks import music
from tests.core.motives.playing import MOTIVE, OTHER, THEME, among, cues, moved, play


def completed(analyzer, steps, start=0.0):
    said = cues(play(analyzer, among(steps, seed=9), start), "completed")
    return [(cue.id, cue.name) for cue in said]


def test_a_theme_outlives_the_memory_window_and_lesser_motives():
    config = Config(miner=MinerSettings(window=256), motives=MotiveSettings(catalog_size=16))
    analyzer = Analyzer(config)
    theme = cues(play(analyzer, among(*[MOTIVE] * 12)))[0]
    said = play(analyzer, music.first(3000, music.solo(1)), start=200)
    assert any(type(event) is events.Forgotten for event in said)
    assert (theme.id, None) in completed(analyzer, MOTIVE, start=7200)


@pytest.mark.parametrize(("semitones", "stretch"), [(0, 1), (-7, 0.4), (5, 2.5)])
def test_a_named_motive_is_known_the_first_time_in_any_key_and_tempo(semitones, stretch):
    analyzer = Analyzer()
    id = analyzer.teach("call", THEME)
    assert completed(analyzer, moved(MOTIVE, semitones, stretch)) == [(id, "call")]


@pytest.mark.parametrize("stretch", [1, 2])
def test_a_named_motive_may_be_short_and_plain(stretch):
    fate = [(67, 0.2), (67, 0.2), (67, 0.2), (63, 1.0)]
    analyzer = Analyzer()
    id = analyzer.teach("fate", tuple((onset, pitch) for onset, _, pitch, *_ in music.row(fate)))
    assert completed(analyzer, moved(fate, 2, stretch)) == [(id, "fate")]


def test_a_reset_keeps_named_motives_and_says_which_are_forgotten():
    analyzer = Analyzer()
    kept, lost = cues(play(analyzer, among(MOTIVE, MOTIVE, OTHER, OTHER)), "discovered")
    analyzer.name_motive(kept.id, "call")
    assert [e.id for e in analyzer.reset(100) if type(e) is events.Forgotten] == [lost.id]
    assert completed(analyzer, MOTIVE, start=101) == [(kept.id, "call")]
    assert not completed(analyzer, OTHER, start=200)


def test_a_reset_closes_what_was_begun():
    analyzer = Analyzer()
    analyzer.teach("call", THEME)
    said = play(analyzer, music.row(MOTIVE[:6])) + analyzer.reset(2.5)
    assert [cue.phase for cue in cues(said)] == ["begun", "abandoned"]


def test_an_idle_reset_greets_the_next_visitor_afresh():
    analyzer = Analyzer(Config(idle_reset=30))
    play(analyzer, among(MOTIVE, MOTIVE))
    assert [e.id for e in analyzer.advance(100) if type(e) is events.Forgotten] == [1]
    assert analyzer.next_deadline() is None


def test_a_restored_catalog_keeps_ids_names_and_salience():
    earlier = Analyzer()
    play(earlier, among(MOTIVE, MOTIVE, OTHER, OTHER))
    earlier.name_motive(2, "answer")
    analyzer = Analyzer()
    analyzer.restore(earlier.catalog())
    assert analyzer.catalog() == earlier.catalog()
    assert completed(analyzer, OTHER) == [(2, "answer")]
    assert analyzer.teach("answer", THEME[1:]) == 2
    assert analyzer.teach("new", THEME[1:]) == 3


@pytest.mark.parametrize(
    ("notes", "cause"),
    [
        (THEME[:2], "3 to 512 notes"),
        (THEME[::-1], "playing order"),
        (((0, 60), (1, 200), (2, 60)), "0 to 127"),
    ],
)
def test_an_unfit_motive_is_refused(notes, cause):
    with pytest.raises(ValueError, match=cause):
        Analyzer().teach("odd", notes)
    with pytest.raises(ValueError, match=cause):
        Analyzer().restore(Catalog(motives=(KnownMotive(id=1, notes=notes, count=2, salience=0),)))


def test_a_repeat_that_is_longer_than_the_limit_can_still_be_restored():
    analyzer = Analyzer()
    play(analyzer, music.row(music.wander(random.Random(3), 600) * 2))
    analyzer.finish()
    assert 400 < max(len(motive.notes) for motive in analyzer.catalog().motives) <= 512
    Analyzer().restore(analyzer.catalog())


def tunes(count):
    return [[*music.wander(random.Random(seed), 15), (72, 1.5)] for seed in range(100, 100 + count)]


def test_a_whole_programme_is_remembered():
    rehearsal = Analyzer()
    play(rehearsal, among(*[tune for tune in tunes(80) for _ in range(2)]))
    concert = Analyzer()
    concert.restore(rehearsal.catalog())
    said = cues(play(concert, among(*tunes(80), seed=1)), "completed")
    assert len({cue.id for cue in said if len(cue.notes) > 12}) >= 76


def test_a_motive_from_long_ago_needs_a_closer_likeness():
    loose = [*OTHER[:2], (71, 0.6), *OTHER[3:]]
    analyzer = Analyzer()
    play(analyzer, among(OTHER, OTHER))
    assert completed(analyzer, loose, start=50) == [(1, None)]
    play(analyzer, music.first(2000, music.noise(1)), start=100)
    assert (1, None) not in completed(analyzer, loose, start=1000)
    assert (1, None) in completed(analyzer, OTHER, start=1100)


def test_a_frozen_catalog_neither_learns_nor_forgets():
    rehearsal = Analyzer()
    play(rehearsal, among(MOTIVE, MOTIVE))
    concert = Analyzer(Config(motives=MotiveSettings(frozen=True)))
    concert.restore(rehearsal.catalog())
    said = concert.reset(0) + play(concert, among(OTHER, OTHER, MOTIVE, OTHER, seed=1))
    assert [(cue.id, cue.phase) for cue in cues(said)] == [(1, "begun"), (1, "completed")]
    assert [motive.count for motive in concert.catalog().motives] == [3]


def test_a_motive_taught_anew_while_it_is_played_is_replaced():
    analyzer = Analyzer()
    analyzer.teach("call", THEME)
    notes = music.row(MOTIVE)
    play(analyzer, notes[:5])
    analyzer.teach("call", tuple((onset, pitch) for onset, _, pitch, *_ in music.row(OTHER)))
    assert [cue.phase for cue in cues(play(analyzer, notes[5:]))] == ["completed"]
    assert (1, "call") not in completed(analyzer, MOTIVE, start=10)
    assert (1, "call") in completed(analyzer, OTHER, start=30)


def test_only_a_known_motive_can_be_named():
    with pytest.raises(ValueError, match="no motive has the id 7"):
        Analyzer().name_motive(7, "ghost")


def test_a_live_summary_stays_bounded():
    analyzer = Analyzer(Config(motives=MotiveSettings(catalog_size=8)))
    analyzer.teach("call", THEME)
    play(
        analyzer,
        music.row([s for i in range(400) for s in MOTIVE + music.wander(random.Random(i), 5)]),
    )
    summary = analyzer.finish()[-1]
    assert len(summary.boundaries) <= 256
    assert {m.id for m in summary.motives} <= {m.id for m in analyzer.catalog().motives}
    assert 0 < max(sum(map(len, m.occurrences)) for m in summary.motives) <= 256
