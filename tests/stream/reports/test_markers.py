import random

import mido
import pytest

from motivic import events
from motivic_stream.midi.files import read_midi
from motivic_stream.reports.analysis import Analysis
from motivic_stream.reports.markers import with_markers
from tests.stream.samples import note, ranked, section

SMPTE_25_BY_40 = -25 * 256 + 40


def random_file(rng, kind, division):
    file = mido.MidiFile(type=kind, ticks_per_beat=division)
    for number in range(1 if kind == 0 else 3):
        track = file.add_track(f"track {number}")
        track.append(mido.MetaMessage("marker", text="the composer's"))
        for _ in range(20):
            tempo, pitch = rng.randint(200_000, 900_000), rng.randint(40, 90)
            track.append(mido.MetaMessage("set_tempo", tempo=tempo, time=rng.randint(0, 99)))
            track.append(mido.Message("note_on", note=pitch, time=rng.randint(1, 500)))
            track.append(mido.Message("note_off", note=pitch, time=rng.randint(1, 500)))
    return file


def piece_with_phrases_at(names):
    motive = ranked(3, (names[0],), (names[1],))
    summary = events.Summary(
        t=0, notes_read=0, last_onset=0, boundaries=tuple(names[1:]), motives=(motive,)
    )
    return Analysis(
        [*(note(pitch, onset=onset) for onset, pitch in names), section(5, names[0][0]), summary]
    )


@pytest.mark.parametrize("division", [96, 960, SMPTE_25_BY_40])
@pytest.mark.parametrize("kind", [0, 1, 2])
def test_markers_fall_on_their_notes_and_the_music_is_kept(tmp_path, kind, division):
    rng, source, marked = random.Random(kind), tmp_path / "a.mid", tmp_path / "b.mid"
    random_file(rng, kind, division).save(source)
    music = read_midi(source)
    names = sorted(rng.sample([(t, m[1]) for t, m in music if m[0] == 0x90], 6))
    piece = piece_with_phrases_at(names)
    marked.write_bytes(with_markers(source, piece))
    assert read_midi(marked) == music
    marked.write_bytes(with_markers(marked, piece))  # a second time adds nothing

    # The reader times the markers, once each has been turned into a controller.
    file, texts = mido.MidiFile(marked), []
    for track in file.tracks:
        assert track.name.startswith("track")
        for at, message in enumerate(track):
            if message.type == "marker" and message.text != "the composer's":
                texts.append(message.text)
                track[at] = mido.Message("control_change", time=message.time)
    file.save(marked)
    assert [t for t, m in read_midi(marked) if m[0] == 0xB0] == [t for t, _ in names]
    assert texts[:2] == ["Section 5 / Motive 3", "Phrase 1 / Motive 3 (down a fourth)"]
    assert texts[2:] == [f"Phrase {n}" for n in range(2, 6)]
