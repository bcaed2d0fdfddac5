import random

import pytest

from motivic import Analyzer, Config, events
from motivic.motives import MotiveSettings
from tests.benchmarks import music
from tests.benchmarks.corpus import analyse, perform
from tests.core.motives.playing import (
    MOTIVE,
    OTHER,
    THEME,
    among,
    cues,
    moved,
    pitches,
    play,
    third_time,
)

TUNE = [pitch for pitch, _ in MOTIVE]


def test_a_motive_is_discovered_at_its_second_occurrence():
    discovered, _ = third_time(MOTIVE)
    assert (discovered.phase, discovered.count) == ("discovered", 2)
    assert [pitches(notes) for notes in (*discovered.earlier, discovered.notes)] == [TUNE, TUNE]
    assert discovered.t - discovered.notes[-1][0] < events.LATEST_CUE


def test_it_is_discovered_even_if_the_player_then_stops():
    (cue,) = cues(analyse(music.row(MOTIVE + OTHER + MOTIVE)))
    assert pitches(cue.notes) == TUNE


def test_a_motive_repeated_at_once_is_discovered():
    """Now and then the notes before it happen to match its last ones, and are taken in."""
    exact = 0
    for rng in map(random.Random, range(20)):
        motive = [(pitch, 0.25) for pitch, _ in music.wander(rng, 9)] + [(72, 1.5)]
        said = cues(analyse(music.row([*music.wander(rng, 9), (73, 1.5), *motive * 2])))
        assert len(said[-1].notes) >= 9
        exact += pitches(said[-1].notes) == [pitch for pitch, _ in motive]
    assert exact >= 17


@pytest.mark.parametrize("times", [3, 4, 8])
def test_a_tune_played_again_and_again_is_one_motive(times):
    said = cues(analyse(music.row(MOTIVE * times)), "discovered", "completed")
    assert [(c.id, c.count, pitches(c.notes)) for c in said] == [
        (1, count, TUNE) for count in range(2, times + 1)
    ]


def test_a_return_is_begun_foretold_and_completed_on_its_last_note():
    _, (begun, completed) = third_time(moved(MOTIVE, 3, 1.25))
    assert (begun.phase, completed.phase, completed.count) == ("begun", "completed", 3)
    assert pitches(begun.notes + begun.expected) == [pitch + 3 for pitch in TUNE]
    assert begun.expected[-1][0] == pytest.approx(completed.notes[-1][0], abs=0.01)
    assert completed.t - completed.notes[-1][0] < 0.05
    assert completed.variation == events.Variation(
        transposition=3,
        tempo=0.8,
        ornament=0,
        dimensions=("interval", "diatonic_interval", "contour", "rhythm"),
        similarity=1.0,
    )


@pytest.mark.parametrize(
    ("variant", "ornament"),
    [
        ([(69, 0.6), (74, 0.2), (77, 0.4), (76, 0.4), (71, 0.6), (72, 0.2), (81, 0.4), (74, 1)], 0),
        ([*MOTIVE[:4], (69, 0.45), (67, 0.15), *MOTIVE[5:]], 1),
        ([*MOTIVE[:4], (69, 0.8), *MOTIVE[6:]], -1),
        ([*MOTIVE[:4], (71, 0.6), *MOTIVE[5:]], 0),
    ],
    ids=["a step higher in the key", "added note", "missing note", "wrong note"],
)
def test_variants_keep_the_id(variant, ornament):
    _, later = third_time(variant)
    assert later[-1].phase == "completed"
    assert pitches(later[-1].notes) == [pitch for pitch, wait in variant if wait != 0.15]
    assert later[-1].variation.ornament == ornament
    assert 0.7 < later[-1].variation.similarity < 1


def named(notes, *phases):
    analyzer = Analyzer()
    analyzer.teach("call", THEME, lengths=[0.1] * 8)
    said = play(analyzer, notes) + analyzer.finish()
    return [cue for cue in cues(said, *phases) if cue.name] if phases else said


def voice(seed, semitones):
    return music.row(moved(music.wander(random.Random(seed), 18), semitones))


ENTRY = music.row(MOTIVE, start=1.05)
TEXTURES = {
    "in an inner voice": ENTRY + voice(1, 22) + voice(2, -26),
    "in the bass": ENTRY + voice(3, 22) + [[t, d, p + 4, *r] for t, d, p, *r in voice(3, 22)],
    "in octaves": ENTRY + music.row(moved(MOTIVE, -12), start=1.05),
    "in thirds": ENTRY + music.row(moved(MOTIVE, -4), start=1.05),
    "across the hands": ENTRY[:4] + music.row(moved(MOTIVE, -12), start=1.05)[4:],
}


@pytest.mark.parametrize("texture", TEXTURES)
def test_a_motive_is_found_once_among_all_the_notes(texture):
    (cue,) = named(TEXTURES[texture], "completed")
    assert [onset for onset, _ in cue.notes] == pytest.approx([note[0] for note in ENTRY])


def test_entries_in_stretto_are_each_begun_and_completed():
    said = named(ENTRY + music.row(moved(MOTIVE, -17), start=1.85), "begun", "completed")
    assert [cue.phase for cue in said] == ["begun", "begun", "completed", "completed"]
    assert [cue.variation.transposition for cue in said] == [0, -17, 0, -17]
    assert said[0].line == said[2].line != said[1].line == said[3].line


def test_of_two_motives_that_open_alike_only_the_likelier_is_begun():
    analyzer = Analyzer()
    analyzer.teach("major", THEME)
    analyzer.teach("minor", (*[(t, p - (p == 76)) for t, p in THEME[:6]], (2.4, 60), (2.8, 55)))
    assert [cue.name for cue in cues(play(analyzer, ENTRY), "begun")] == ["major"]


def test_what_is_expected_has_lengths_and_follows_a_ritardando():
    (begun,) = named(music.row(moved(MOTIVE, 0, 2)), "begun")
    assert begun.lengths == pytest.approx([0.2] * len(begun.expected), abs=0.01)
    slowing = music.row([*MOTIVE[:3], *moved(MOTIVE[3:], 0, 1.7)])
    first, *_, last = (e for e in named(slowing) if getattr(e, "expected", None))
    assert (first.type, last.type) == ("motive", "expectation")
    assert abs(last.end - slowing[-1][0]) < abs(first.expected[-1][0] - slowing[-1][0]) / 3


@pytest.mark.parametrize("semitones", [-15, -12, -3, 14])
def test_every_occurrence_has_its_transposition(semitones):
    (cue,) = cues(analyse(among(MOTIVE, moved(MOTIVE, semitones))), "discovered")
    assert [how.variation.transposition for how in cue.hearings] == [0]
    assert cue.variation.transposition == semitones


def test_a_tune_is_never_credited_to_the_drums():
    assert not named(music.row(MOTIVE, channel=9), "begun", "completed")


def test_without_variants_a_wrong_note_is_no_occurrence():
    config = Config(motives=MotiveSettings(variants=False))
    _, later = third_time([*MOTIVE[:4], (78, 0.6), *MOTIVE[5:]], config)
    assert "completed" not in [cue.phase for cue in later]


def test_an_ornamented_return_is_enough_to_discover_a_motive():
    ornamented = [*MOTIVE[:4], (69, 0.45), (67, 0.15), *MOTIVE[5:]]
    discovered = cues(analyse(among(MOTIVE, ornamented)))[-1]
    assert pitches(discovered.earlier[0]) == TUNE
    assert discovered.variation.ornament == 1


def test_a_false_start_is_abandoned():
    _, later = third_time([*MOTIVE[:5], (60, 0.2), (84, 0.2), (61, 0.6), (83, 0.2)])
    assert [cue.phase for cue in later] == ["begun", "abandoned"]


@pytest.mark.parametrize("reached", [3, 4])
def test_a_false_start_does_not_hide_the_true_one(reached):
    said = cues(analyse(among(OTHER, OTHER, OTHER[:reached] + OTHER)), "completed")
    assert [pitches(cue.notes) for cue in said if cue.id == 1] == [[pitch for pitch, _ in OTHER]]


def test_a_close_echo_does_not_flood_the_catalog():
    tune = music.wander(random.Random(4), 400)
    said = analyse(music.row(tune) + music.row(tune, start=0.5, channel=1))
    assert len([cue for cue in cues(said, "discovered") if len(cue.notes) > 16]) <= 1


def test_a_timer_abandons_it_if_the_player_stops():
    said = cues(analyse(music.row(MOTIVE + OTHER + MOTIVE + OTHER[::-1] + MOTIVE[:5])))
    said = [cue for cue in said if cue.id == said[0].id]
    assert [cue.phase for cue in said] == ["discovered", "begun", "abandoned"]
    assert 1 < said[-1].t - said[-1].notes[-1][0] < 4


def test_an_echo_on_another_channel_is_the_same_motive():
    notes = music.row(MOTIVE) + music.row(moved(MOTIVE, -5), start=5, channel=2)
    (cue,) = cues(analyse(notes))
    assert (cue.channel, cue.variation.transposition) == (3, -5)
    assert pitches(cue.earlier[0]) == TUNE


def test_a_doubling_is_no_return():
    assert not cues(analyse(music.row(MOTIVE) + music.row(moved(MOTIVE, -12), channel=2)))


def test_drum_patterns_are_of_pads_and_never_transposed():
    fill = [(38, 0.2), (50, 0.1), (48, 0.3), (45, 0.1), (38, 0.2), (43, 0.4), (41, 0.2), (49, 1.5)]
    other = [(36, 0.5), (56, 0.5), (37, 1.5)]
    assert len(cues(analyse(music.row(fill + other + fill, channel=9)))) == 1
    assert not cues(analyse(music.row(fill + other + moved(fill, 2), channel=9)))


@pytest.mark.parametrize("seed", range(4))
def test_human_playing_changes_nothing(seed):
    said = cues(analyse(perform(among(MOTIVE, MOTIVE, MOTIVE), seed)), "discovered", "completed")
    assert [(cue.id, len(cue.notes)) for cue in said] == [(1, 8), (1, 8)]


def test_aimless_music_gets_under_two_cues_in_a_hundred_notes():
    assert len(cues(analyse(music.row(music.wander(random.Random(5), 1500))))) < 30


def test_a_repeated_section_lists_its_accompaniment():
    tune = music.row([*music.wander(random.Random(1), 39), (72, 2.0)])
    section = tune + [[onset, 0.15, 40 + pitch % 5, 45, 0] for onset, _, pitch, *_ in tune[::2]]
    again = [[onset + tune[-1][0] + 2, *rest] for onset, *rest in section]
    motive = analyse(section + again)[-1].motives[0]
    assert [len(notes) for notes in motive.occurrences] == [60, 60]


@pytest.mark.parametrize("seed", range(3))
def test_the_contract_holds_on_varied_music(seed):
    notes = perform(music.first(4000, music.piano(seed)), seed)
    said = analyse(notes, Config(motives=MotiveSettings(catalog_size=12)))
    known, forgotten, lit = set(), set(), set()
    for event in said:
        if type(event) is events.Forgotten:
            assert event.id not in {id for id, *_ in lit}
            known.remove(event.id)
            forgotten.add(event.id)
        elif type(event) is events.Motive:
            key = event.id, event.channel, event.line
            assert (event.id in known) != (event.phase == "discovered")
            assert event.id not in forgotten
            assert (key in lit) == {"begun": False, "abandoned": True}.get(event.phase, key in lit)
            known.add(event.id)
            (lit.add if event.phase == "begun" else lit.discard)(key)
    assert forgotten
    assert len(known) <= 12
    assert not lit
    summary = said[-1].motives
    assert [m.salience for m in summary] == sorted([m.salience for m in summary], reverse=True)
    assert len(cues(said, "discovered", "begun", "completed")) / notes[-1][0] <= 1.5
