import pytest

from motivic.descriptions import DIMENSION_NAMES, Describer, select
from motivic.note import Note
from tests.core.miner.tunes import line


def described(notes, names=DIMENSION_NAMES):
    describer = Describer(select(names))
    for before, note in zip([None, *notes], notes, strict=False):
        describer.describe(before, note)
    return [dict(note.description) for note in notes]


def test_the_papers_second_note_of_the_waltz():
    d, f_sharp = Note(0, 62, 80, 1, beat=0, key_up=0.2), Note(0.5, 66, 100, 1, beat=24)
    assert described([d, f_sharp])[1] == {
        "pitch": 66,
        "pitch_class": 6,
        "diatonic_pitch": 38,
        "interval": 4,
        "interval_class": 4,
        "diatonic_interval": 2,
        "contour": 1,
        "beat": 24,
        "accent": 1,
        "articulation": 0,
    }


def test_the_key_decides_whether_a_tritone_is_a_fourth_or_a_fifth():
    steps = described(line([60, 62, 64, 67, 69, 65, 71, 77]), ["diatonic_interval"])
    assert [step["diatonic_interval"] for step in steps[-2:]] == [3, 4]


def test_rhythm_ignores_tempo_and_unevenness():
    strict = described(line([60] * 6, [1, 1, 2, 3, 1, 1]), ["rhythm"])
    assert [step.get("rhythm") for step in strict] == [None, None, 0, 1, 1, -2]
    assert described(line([60] * 6, [0.32, 0.29, 0.62, 0.88, 0.31, 1]), ["rhythm"]) == strict


def test_drums_have_pads_for_pitches():
    hits = [Note(i / 2, pad, 80, 10, drum=True) for i, pad in enumerate([36, 38, 36])]
    assert described(hits, ["interval", "contour", "rhythm"])[2] == {"pad": 36, "rhythm": 0}


def test_an_unknown_dimension_is_named():
    with pytest.raises(ValueError, match="'colour'"):
        select(["pitch", "colour"])
