"""The worked examples in the docstrings of textures and tracks, and of what is built on them."""

import random

import pytest

from motivic.align.texture import Texture, outlines, pitch_set
from motivic.align.tracks import Track, extend
from motivic.follow import Piece, Programme
from motivic.follow.search import Search as PieceSearch
from motivic.form.changes import Changes
from motivic.form.search import Search
from motivic.form.tape import Tape
from motivic.note import Note


def test_outlines():
    chords = [pitch_set(pitches) for pitches in ((60, 64), (62, 67), (59, 65))]
    assert outlines(chords, any_key=False) == ((65, 68, 66), (61, 63, 60))
    assert outlines(chords, any_key=True) == ((1, 3, -2), (0, 2, -3))


def test_a_late_note_wins_back_what_its_absence_cost():
    texture = Texture(3, any_key=False)
    texture.add(0.0, pitch_set([60, 64, 67]))
    tracks = extend([Track.before(texture, 0, 0.0, 0.0)], pitch_set([60, 64, 69]), 0.0, 1)
    assert tracks[0].evidence == pytest.approx(3.3)
    assert extend(tracks, pitch_set([67]), 0.05, 1)[0].evidence == pytest.approx(3.3 + 4.3)


def test_a_tune_that_returns_is_found_by_its_eighth_note():
    tune, tape, search, found = random.Random(0).sample(range(50, 80), 16), Tape(), Search(), []
    for number, pitch in enumerate(tune * 2):
        tape.add(number / 2, 1 << pitch)
        search.hear(1 << pitch, 1 << pitch, number / 2, [tape])
        found.append(search.found is not None)
    assert found.index(True) + 1 - len(tune) in (7, 8)


@pytest.mark.parametrize(("leap", "expected"), [(24, {12.0}), (0, set())])
def test_a_wait_and_a_leap_end_a_section(leap, expected):
    notes = [Note(k / 4, 48 + leap * (k >= 48), 80, 1) for k in (*range(44), *range(48, 70))]
    changes = Changes()
    assert {changes.hear([note], 0.0) for note in notes} - {None} == expected


@pytest.mark.parametrize(("first", "needed"), [(0, 2), (12, 9)])
def test_a_piece_is_found_sooner_at_its_opening(first, needed):
    roots = random.Random(0).sample(range(40, 80), 30)
    notes = [(k / 2, root + third) for k, root in enumerate(roots) for third in (0, 4, 7)]
    piece = Piece("triads", notes, [(0.0, "top")])
    search, found = PieceSearch(Programme(triads=piece)), []
    for chord, onset in zip(piece.chords[first:], piece.onsets[first:], strict=True):
        search.hear(chord, onset)
        found.append(search.found is not None)
    assert found.index(True) + 1 == needed
