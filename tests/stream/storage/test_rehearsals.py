import json
import subprocess

import mido
import pytest

from motivic_stream import MotivicError, demo
from motivic_stream.storage.rehearsals import read_programme
from tests.pianist import write_midi
from tests.servers import MOTIVIC, wait_for


def marked(path, texts, messages=None, kind="marker"):
    """A marker every ten seconds from the tenth, in a track of their own."""
    file = mido.MidiFile(write_midi(path, demo.messages() if messages is None else messages))
    metas = [mido.MetaMessage(kind, text=text.decode("latin-1"), time=10_000) for text in texts]
    file.tracks.append(mido.MidiTrack(metas))
    file.save(path)
    return path


@pytest.mark.parametrize(
    ("texts", "encoding"),
    [
        (["Più mosso", "🎹"], "utf-8"),
        (["Intro", "Coda"], "utf-16"),
        (["Très doux", "Réexposition"], "cp1252"),
        (["Très doux", "Réexposition"], "mac_roman"),
        (["イントロ", "サビ"], "shift_jis"),
        (["Вступление", "Припев"], "cp1251"),
    ],
)
def test_markers_stay_text(tmp_path, texts, encoding):
    (piece,) = read_programme([marked(tmp_path / "a.mid", [t.encode(encoding) for t in texts])])
    assert piece.marks == [(10, texts[0]), (20, texts[1])]


def test_cue_points_are_markers_too(tmp_path):
    (piece,) = read_programme([marked(tmp_path / "a.mid", [b"Go \0"], kind="cue_marker")])
    assert piece.marks == [(10, "Go")]


@pytest.mark.parametrize(
    ("texts", "messages", "cause"),
    [([], None, "no markers"), ([b"A"], [], "no notes"), ([b"A" * 2000], None, "longer than")],
)
def test_an_unfit_file_is_named_with_the_cause(tmp_path, texts, messages, cause):
    with pytest.raises(MotivicError, match=rf"a\.mid cannot be followed: .*{cause}"):
        read_programme([marked(tmp_path / "a.mid", texts, messages)])


def test_two_pieces_cannot_share_a_name(tmp_path):
    (tmp_path / "b").mkdir()
    with pytest.raises(MotivicError, match="two pieces are called 'a'"):
        read_programme([marked(tmp_path / name, [b"A"]) for name in ("a.mid", "b/a.mid")])


@pytest.fixture
def concert(tmp_path):
    return write_midi(tmp_path / "hall.mid", [(1.1 * t, data) for t, data in demo.messages()])


def test_the_markers_that_analyze_wrote_can_be_followed_and_are_never_replaced(tmp_path, concert):
    def analyze(*args):
        return subprocess.run([*MOTIVIC, "analyze", *args], capture_output=True, text=True)

    take, cues = write_midi(tmp_path / "take.mid", demo.messages()), tmp_path / "cues.mid"
    analyze(take, "--markers", cues)
    (piece,) = read_programme([cues])
    report = analyze(concert, "--follow", cues, "--all").stdout.partition("Markers")[2]
    assert all(mark.name in report for mark in piece.marks[1:])
    assert "will not be replaced" in analyze(concert, "--follow", cues, "--markers", cues).stderr


def test_markers_reach_the_broker_and_the_terminal_and_the_place_can_be_set(
    motivic, mosquitto, subscriber, tmp_path
):
    rehearsal = marked(tmp_path / "sonata.mid", [b"Red\x1b[2J", b"Blue"])
    concert = write_midi(tmp_path / "hall.mid", [*demo.messages(), (9000, [0x90, 60, 80])])
    show = motivic(
        "replay", concert, "--follow", rehearsal, "--speed", 40, "--broker", mosquitto.url
    )
    subscriber.wait("marker", lambda marker: marker["name"] == "Blue")
    fired = [(m["piece"], m["number"], round(m["t"])) for m in subscriber.payloads("marker")]
    assert fired == [("sonata", 1, 10), ("sonata", 2, 20)]
    subscriber.wait("position", lambda position: position["t"] > 54)
    subscriber.client.publish("motivic/hall/request/locate", json.dumps({"marker": "Blue"}))
    assert wait_for(lambda: subscriber.payloads("response/locate"))[0]["ok"]
    subscriber.wait("position", lambda position: position["t"] > 54 and position["next"] == "Blue")
    assert show.stop() == 0
    assert "Red\\x1b[2J  (sonata)" in show.out
