"""The worked examples in the docstrings of `harmony/`, and of the floor that it uses."""

import pytest

from motivic.floor import Floor
from motivic.harmony.belief import Belief
from motivic.harmony.sound import Sound
from motivic.harmony.tables import CHORDS_BY_TONES, MAJOR, MINOR
from motivic.note import Note
from motivic.tonality import Tonality


def test_the_floor_rises():
    floor = Floor(72)
    floor.add(48, 0.0)
    assert floor.depth(50, 1.0) == 4


def test_a_held_note_counts_for_both_chords():
    sound = Sound()
    sound.weigh([Note(0.0, 60, 80, 1)], 0.0, on_beat=False)
    evidence = sound.weigh([Note(0.5, 64, 80, 1)], 0.5, on_beat=False)
    weights = evidence.notes[4], evidence.lasted[0], evidence.notes[0]
    assert weights == pytest.approx((1.5, 0.39, 0.39), abs=0.006)


def test_a_chords_number():
    assert CHORDS_BY_TONES[frozenset({9, 0, 4})] == [33]


@pytest.mark.parametrize(("tonic", "quality"), [(0, MINOR), (2, MAJOR)])
def test_the_key_decides_what_a_lone_bass_note_stands_for(tonic, quality):
    sound, belief = Sound(), Belief()
    cadences = [[48 + tonic + root + tone for tone in (0, 4, 7)] for root in (0, 5, 7, 0) * 3]
    for t, pitches in enumerate([*cadences, [33]]):
        notes = [Note(t, pitch, 80, 1, key_up=t + 0.9, end=t + 0.9) for pitch in pitches]
        belief.hear(sound.weigh(notes, t, on_beat=True), Tonality(tonic, minor=False))
    assert belief.chords.argmax() == 12 * quality + 9
    assert (belief.keys.sum(), belief.chords.sum()) == pytest.approx((1, 1))
