import pytest

from motivic.lines.settings import LineSettings
from motivic_stream import MotivicError
from motivic_stream.config import Config, load_config
from motivic_stream.storage.themes import read_theme
from tests.pianist import write_midi
from tests.stream.samples import TUNE, played

ONSETS = [0, 0.25, 0.5, 1, 1.25, 1.5, 1.75, 2]
MELODY = tuple(zip(ONSETS, [pitch for pitch, _ in TUNE], strict=True))


@pytest.mark.parametrize(
    "under",
    [[], played([-24]), played([-24], channel=1), played([9], channel=9)],
    ids=["alone", "left hand", "bass channel", "drums"],
)
def test_the_melody_is_taken_and_timed_from_its_first_note(tmp_path, under):
    late = [(t + 5, message) for t, message in under + played([0])]
    theme = read_theme("call", write_midi(tmp_path / "a.mid", late))
    assert (theme.notes, theme.drum) == (MELODY, False)


def test_a_single_line_is_taken_whole_however_it_leaps_and_overlaps(tmp_path):
    pitches = [84, 60, 62, 66, 70, 69, 48, 86]
    held = [
        (0.3 * i + 2 * up, [0x90, p, 80 * (not up)]) for i, p in enumerate(pitches) for up in (0, 1)
    ]
    theme = read_theme("call", write_midi(tmp_path / "a.mid", held))
    assert [pitch for _, pitch in theme.notes] == pitches
    assert theme.lengths == pytest.approx([2] * 8)


def test_a_name_cannot_be_empty(tmp_path):
    with pytest.raises(MotivicError, match="empty name"):
        read_theme("", write_midi(tmp_path / "a.mid", played([0])))


def test_drums_alone_are_a_drum_motive(tmp_path):
    theme = read_theme("fill", write_midi(tmp_path / "a.mid", played([0], channel=9)))
    assert (theme.notes, theme.drum) == (MELODY, True)


def test_pads_are_on_the_channels_that_the_configuration_says(tmp_path):
    assert read_theme(
        "fill", write_midi(tmp_path / "a.mid", played([0])), load_config("drums")
    ).drum


def test_the_file_may_be_on_a_channel_that_is_not_listened_to(tmp_path):
    config = Config(lines=LineSettings(channels=(2,)))
    assert read_theme("call", write_midi(tmp_path / "a.mid", played([0])), config).notes == MELODY


@pytest.mark.parametrize(("repeats", "cause"), [(0, "no melody"), (700, "short tune")])
def test_a_file_that_is_no_short_tune_is_refused(tmp_path, repeats, cause):
    with pytest.raises(MotivicError, match=cause):
        read_theme("call", write_midi(tmp_path / "a.mid", played([0] * repeats)))
