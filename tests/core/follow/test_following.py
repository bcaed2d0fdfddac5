"""A seeded piece with a marker every few seconds, played again by a less careful pianist."""

import random
from bisect import bisect_left

import pytest

from motivic import Analyzer, Config, events
from motivic.commands import Locate
from motivic.follow import Piece
from tests.benchmarks import music
from tests.benchmarks.corpus import perform
from tests.core.motives.playing import play

EVERY = 20
"""Notes from one marker to the next."""


def score(seed):
    rng, notes = random.Random(seed), []
    for onset, length, pitch, *_ in music.row(music.wander(rng, 200)):
        chord = [pitch, *rng.sample(range(40, 58), rng.choice((0, 0, 1, 2)))]
        notes += [[onset, length, each, 80] for each in chord]
    return notes


def piece(seed, more=()):
    notes = score(seed)
    marks = [(notes[i][0], f"{seed}/{i}") for i in range(0, len(notes), EVERY)]
    return Piece(str(seed), [(note[0], note[2]) for note in notes], [*marks, *more])


def performance(seed):
    """In the score's own key, with rubato."""
    notes = score(seed)
    return [
        [t, length, note[2], v]
        for (t, length, _, v), note in zip(perform(notes, seed), notes, strict=True)
    ]


def spliced(*parts, pause=0.3):
    notes, now = [], 0.0
    for part in parts:
        notes += [[now + onset - part[0][0], *rest] for onset, *rest in part]
        now = notes[-1][0] + pause
    return notes


def follower(*pieces):
    analyzer = Analyzer()
    for each in pieces or [piece(1)]:
        analyzer.follow(each)
    return analyzer


def heard(notes, *pieces):
    analyzer = follower(*pieces)
    return play(analyzer, notes) + analyzer.finish()


def markers(said):
    return [event for event in said if type(event) is events.Marker]


def positions(said):
    return [event for event in said if type(event) is events.Position]


def names(seed, first=0, stop=None):
    return [f"{seed}/{i}" for i in range(0, stop or len(score(seed)), EVERY) if i >= first]


@pytest.mark.parametrize("seed", range(5))
def test_each_marker_fires_once_on_its_note_in_spite_of_slips(seed):
    rng, notes = random.Random(seed), performance(seed)
    slips = [
        [t, length, pitch + (i % EVERY > 3 and rng.random() < 0.08), velocity]
        for i, (t, length, pitch, velocity) in enumerate(notes)
        if i % EVERY <= 3 or rng.random() > 0.08
    ]
    fired = markers(heard(slips, piece(seed)))
    assert [marker.name for marker in fired] == names(seed)
    assert [marker.t for marker in fired[1:]] == pytest.approx(
        [note[0] + 0.015 for note in notes[EVERY::EVERY]], abs=0.04
    )


def test_a_marker_with_no_note_on_it_fires_at_the_present_tempo():
    notes = score(1)[:60]
    end = notes[-1][0]
    rehearsal = Piece("a", [(n[0], n[2]) for n in notes], [(end + 2, "blackout")])
    (fired,) = markers(heard([[1.5 * t, *rest] for t, *rest in notes], rehearsal))
    assert fired.t == pytest.approx(1.5 * (end + 2), abs=0.1)


def test_the_position_gives_the_place_the_tempo_and_the_next_marker():
    said = heard([[t / 1.25, *rest] for t, *rest in score(1)])
    middle = [event for event in positions(said) if 20 <= event.t < 30]
    assert len(middle) == 40
    due = {marker.name: marker.t for marker in markers(said)}
    for event in middle:
        assert (event.at, event.tempo) == pytest.approx((1.25 * event.t, 1.25), abs=0.08)
        assert event.t + event.next_in == pytest.approx(due[event.next], abs=0.15)
        assert event.confidence > 0.9
    assert positions(said)[-1].next is None


def test_after_a_cut_the_place_is_found_and_no_skipped_marker_fires():
    notes = performance(1)
    played = spliced(notes[:90], notes[230:])
    said = heard(played)
    assert [marker.name for marker in markers(said)] == names(1, stop=90) + names(1, 230)
    after = [e for e in positions(said) if e.at > score(1)[230][0] and e.confidence > 0.5]
    assert after[0].t < played[90][0] + 3


def test_going_back_fires_nothing_twice():
    notes = performance(1)
    said = heard(spliced(notes[:150], notes[70:], pause=4))
    assert [marker.name for marker in markers(said)] == names(1)


@pytest.mark.parametrize("missed", [0, 2])
def test_starting_again_from_the_top_is_a_new_run(missed):
    notes = performance(1)
    said = heard(spliced(notes[:90], notes[missed:], pause=4))
    assert [marker.name for marker in markers(said)] == names(1, stop=90) + names(1)


def test_a_programme_waits_through_tuning_noodling_and_a_piece_that_is_not_in_it():
    tuning = music.row([(pitch, 1.0) for pitch in (69, 69, 62, 69, 57, 69)] * 3)
    noodling = music.first(600, music.piano(1))
    evening = spliced(tuning, performance(3), noodling, performance(9), performance(1), pause=5)
    said = heard(evening, piece(1), piece(2), piece(3))
    assert [marker.name for marker in markers(said)] == names(3) + names(1)


def test_confidence_says_when_the_place_is_lost():
    played = spliced(performance(1)[:90], music.first(200, music.noise(1)))
    told = positions(heard(played))
    now = bisect_left(told, played[90][0], key=lambda event: event.t)
    assert told[now - 1].confidence > 0.9
    assert max(event.confidence for event in told[now + 12 :]) < 0.5


@pytest.mark.parametrize("first", [0, 100])
def test_a_place_set_by_hand_fires_on_its_very_first_note(first):
    analyzer = follower(piece(2), piece(1))
    analyzer.obey(Locate(piece="1", marker=f"1/{first}"), 0)
    (waiting,) = analyzer.advance(60)
    assert (waiting.piece, waiting.next, waiting.next_in) == ("1", f"1/{first}", 0)
    rest = [note for note in score(1) if note[0] >= score(1)[first][0]]
    fired = markers(play(analyzer, spliced(rest), start=100))
    assert (fired[0].t, [marker.name for marker in fired]) == (100.035, names(1, first))


@pytest.mark.parametrize(
    ("command", "cause"),
    [(Locate(piece="x"), "no piece"), (Locate(marker="x"), "no marker"), (Locate(at=999), "last")],
)
def test_a_place_that_is_not_there_is_refused(command, cause):
    with pytest.raises(ValueError, match=cause):
        follower().obey(command, 0)
    with pytest.raises(ValueError, match="no piece is being followed"):
        Analyzer().obey(command, 0)


def test_other_music_does_not_fire_a_place_set_by_hand_and_earlier_markers_stay_armed():
    analyzer = follower()
    analyzer.obey(Locate(marker="1/200"), 0)
    assert not markers(play(analyzer, score(7)[:30]))
    fired = markers(play(analyzer, spliced(score(1)[50:]), start=100))
    assert [marker.name for marker in fired] == names(1, 50)


def test_every_marker_of_the_opening_fires_in_order_once_the_piece_is_known():
    notes = [[t + 3, *rest] for t, *rest in music.row(music.wander(random.Random(1), 20))]
    marks = [(0, "house lights"), *[(note[0], str(i)) for i, note in enumerate(notes[:3])]]
    fired = markers(heard(notes, Piece("a", [(n[0], n[2]) for n in notes], marks)))
    assert [marker.name for marker in fired] == ["house lights", "0", "1", "2"]


def test_the_countdown_to_a_last_marker_outlasts_an_idle_reset():
    analyzer = Analyzer(Config(idle_reset=5))
    analyzer.follow(piece(1, more=[(score(1)[-1][0] + 10, "blackout")]))
    said = play(analyzer, score(1)) + analyzer.advance(1000)
    assert markers(said)[-1].name == "blackout"
    assert min(event.next_in for event in positions(said) if event.next == "blackout") <= 0.25


def test_the_players_of_an_ensemble_are_followed_together():
    band = [[*note, int(note[2] < 58)] for note in performance(1)]
    assert [marker.name for marker in markers(heard(band))] == names(1)
