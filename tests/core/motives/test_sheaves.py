"""Wilder's sections 5.1, 5.4 and 5.5 and the sheaves that they feed, on worked examples."""

import pytest

from motivic.events import RankedMotive
from motivic.motives.candidates import trim
from motivic.motives.follower import Follower, similarity
from motivic.motives.learning import form_notes
from motivic.ranking import select
from tests.benchmarks import music
from tests.benchmarks.corpus import analyse
from tests.core.motives.playing import MOTIVE, among, cues, moved, pitches


def line(steps):
    return form_notes([(onset, pitch) for onset, _, pitch, *_ in music.row(steps)], drum=False)


@pytest.mark.parametrize(
    ("played", "expected"),
    [
        (moved(MOTIVE, 5, 2), 1),
        ([*MOTIVE[:4], (69, 0.45), (67, 0.15), *MOTIVE[5:]], 7.5 / 8),
        ([*MOTIVE[:4], (69, 0.8), *MOTIVE[6:]], 6 / 7),
        ([*MOTIVE[:7], (80, 1)], 6.15 / 7),
    ],
    ids=["higher and slower", "added note", "missing note", "wrong last note"],
)
def test_the_variation_matrix(played, expected):
    first, *rest = line(played)
    follower = Follower(line(MOTIVE), [first], variants=True)
    assert all(map(follower.hear, rest))
    assert follower.latest[1] == 7
    assert similarity(follower.latest) == pytest.approx(expected, abs=0.07)
    assert (similarity(follower.latest) == 1) == (expected == 1)


def test_a_candidate_is_trimmed_to_the_boundaries_around_it():
    # Both occurrences happen to be reached by the same step, and to go on by the same step.
    ends = []
    for _ in range(2):
        notes = line([(65, 0.6), *MOTIVE[:7], (72, 0.4), (74, 0.4), (60, 0.4)])
        notes[1].cut = notes[9].cut = 0.9
        ends.append((notes, 9))
    assert trim(ends, 9) == (1, 1)


def test_a_cell_is_dominant_only_once_it_has_come_often():
    cell = [(70, 0.2), (70, 0.2), (70, 0.2), (66, 1.2)]
    assert not cues(analyse(among(cell, moved(cell, 2))))
    said = cues(analyse(among(*[moved(cell, i % 3) for i in range(8)])), "discovered")
    assert [pitch - said[0].notes[0][1] for pitch in pitches(said[0].notes)] == [0, 0, 0, -4]
    assert said[0].count > 2


def test_the_scan_brings_in_an_earlier_variant():
    wrong = [*MOTIVE[:7], (73, 1.2)]
    best = analyse(among(moved(wrong, 1, 1.2), MOTIVE, MOTIVE))[-1].motives[0]
    assert len(best.occurrences) == 3


def test_a_variant_of_a_variant_joins_the_sheaf():
    """Each differs from the last in its opening, until the first form would not know it."""
    second = [(69, 0.6), *MOTIVE[1:]]
    third = [(69, 0.6), (70, 0.2), *MOTIVE[2:]]
    said = cues(analyse(among(MOTIVE, MOTIVE, second, third, third)), "discovered", "completed")
    assert [(cue.id, cue.count) for cue in said] == [(1, 2), (1, 3), (1, 4), (1, 5)]


def ranked(id, salience, length, *starts, name=None):
    occurrences = tuple(tuple((start + i, 60) for i in range(length)) for start in starts)
    return RankedMotive(id=id, name=name, salience=salience, occurrences=occurrences)


def test_the_summary_keeps_every_scale_and_no_near_duplicates():
    section, cell = ranked(1, 0.9, 100, 0, 200), ranked(2, 0.5, 4, 0, 20, 200, 220)
    same_cell, part = ranked(3, 0.4, 5, 0, 20, 200), ranked(4, 0.8, 40, 10, 210)
    straddling, named = ranked(5, 0.7, 40, 80, 280), ranked(6, 1, 4, 0, name="call")
    chosen = select([cell, same_cell, part, section, straddling, named])
    assert [motive.id for motive in chosen] == [6, 1, 2]
