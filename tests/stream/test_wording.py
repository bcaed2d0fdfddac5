import random
import re

import pytest

from motivic.events import Variation
from motivic.tonality import C_MAJOR, Tonality
from motivic_stream.wording import changes, clock, note_names


@pytest.mark.parametrize(
    ("pitches", "key", "names"),
    [
        ([64, 66, 68, 69, 71, 75], Tonality(4, False), "E4 F#4 G#4 A4 B4 D#5"),
        ([65, 67, 68, 70, 72, 73], Tonality(5, True), "F4 G4 Ab4 Bb4 C5 Db5"),
        ([72, 77, 76, 75, 76], Tonality(9, True), "C5 F5 E5 D#5 E5"),
        ([60, 61], Tonality(1, True), "B#3 C#4"),
        ([0, 127], C_MAJOR, "C-1 G9"),
        ([], C_MAJOR, ""),
    ],
)
def test_notes_are_spelt_to_suit_the_key(pitches, key, names):
    assert note_names(pitches, key) == names


def test_every_name_means_its_pitch():
    rng = random.Random(0)
    for _ in range(300):
        pitches = rng.sample(range(128), rng.randint(1, 6))
        key = Tonality(rng.randrange(12), rng.random() < 0.5)
        for pitch, name in zip(pitches, note_names(pitches, key).split(), strict=True):
            letter, sign, octave = re.fullmatch(r"([A-G])([#b]?)(-?\d)", name).groups()
            natural = 12 * (int(octave) + 1) + "C D EF G A B".index(letter)
            assert natural + (sign == "#") - (sign == "b") == pitch


def test_drums_have_pads_and_long_lists_are_cut():
    assert note_names([36, 38, 81, 36], C_MAJOR, drum=True, limit=3) == "kick snare pad-81 ..."


def test_times():
    assert [clock(t) for t in (0, 59.96, 3787.5)] == ["0:00.0", "1:00.0", "1:03:07.5"]


def test_variations():
    same = {"transposition": 0, "tempo": 1.05, "ornament": 0, "dimensions": (), "similarity": 1}
    assert changes(Variation(**same)) == ""
    other = same | {"transposition": 12, "tempo": 0.5, "ornament": -1}
    assert changes(Variation(**other)) == "up an octave, slower, 1 note left out"
