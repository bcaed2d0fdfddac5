import json

import pytest

from tests.pianist import write_midi
from tests.stream.samples import played


@pytest.fixture
def song(tmp_path):
    """ABCDECDE, twice."""
    tune = [(pitch, 0.25) for pitch in (69, 71, 72, 74, 76, 72, 74, 76)]
    return write_midi(tmp_path / "song.mid", played((0, 0), tune, rest=0))


def test_a_json_line_for_each_closed_pattern(motivic, song):
    running = motivic("patterns", "--dimensions", "pitch", "--format", "jsonl", song)
    assert running.finish() == 0
    found = {len(p["description"]): p for p in map(json.loads, running.out.splitlines())}
    assert {size: len(p["occurrences"]) for size, p in found.items()} == {8: 2, 3: 4}
    assert found[3]["description"] == [{"pitch": 72}, {"pitch": 74}, {"pitch": 76}]
    assert found[3]["occurrences"][0] == [[0.5, 72], [0.75, 74], [1.0, 76]]


def test_the_text_has_note_names(motivic, song):
    running = motivic("patterns", "--dimensions", "pitch, interval", song)
    assert running.finish() == 0
    assert "A4 B4 C5 D5 E5 C5 D5 E5  (8 notes)\n  2 times: 0:00.0 0:02.0\n" in running.out
    assert "interval: . 2 1 2 2 -4 2 2\n" in running.out


@pytest.mark.parametrize(("names", "cause"), [("pich", "pich"), ("beat", "--metre"), ("", "dim")])
def test_unusable_dimensions_get_one_line(motivic, song, names, cause):
    running = motivic("patterns", "--dimensions", names, song)
    assert running.finish() == 1
    assert cause in running.err
    assert running.err.count("\n") == 1
