from pathlib import Path

import pytest

from motivic_stream.errors import MotivicError
from motivic_stream.reports.saving import destinations

SONG = Path("song.mid")


@pytest.mark.parametrize(
    ("typed", "saved"),
    [
        ("Op. 10/", "Op. 10/song.html"),
        ("Op. 10", "Op. 10/song.html"),
        ("J.S.Bach/", "J.S.Bach/song.html"),
        ("Op. 10.html", "Op. 10.html"),
    ],
)
def test_a_path_is_a_folder_if_it_looks_like_one(tmp_path, typed, saved):
    assert destinations(f"{tmp_path}/{typed}", [SONG], ".html") == {SONG: tmp_path / saved}


def test_a_file_is_not_taken_for_the_folder_that_was_asked_for(tmp_path):
    (tmp_path / "notes").touch()
    with pytest.raises(MotivicError, match="a folder was asked for, and this is a file"):
        destinations(f"{tmp_path}/notes/", [SONG], ".html")
