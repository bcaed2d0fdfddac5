import itertools
import random
import struct
import tracemalloc

import mido
import pytest

from motivic import Config
from motivic.patterns import lines_of
from motivic_stream.errors import MotivicError
from motivic_stream.midi.files import MAX_FILE_BYTES, MidiReader, read_midi
from motivic_stream.midi.files.editing import editable
from motivic_stream.midi.files.events import quantity as delta
from motivic_stream.midi.files.programs import PROGRAMS

END = b"\0\xff\x2f\0"
PITCHES = (60, 62, 64)
CLEAN = [
    pair
    for i, pitch in enumerate(PITCHES)
    for pair in ((i / 2, bytes([0x90, pitch, 127])), (i / 2 + 0.5, bytes([0x90, pitch, 0])))
]
INSERTS = {
    "unknown meta": b"\xff\x60\x02ab",
    "eight sharps": b"\xff\x59\x02\x08\xff",
    "short time signature": b"\xff\x58\x01\x00",
    "shift-jis name": b"\xff\x03\x06" + "ピアノ".encode("shift-jis"),
    "clock": b"\xf8",
    "song position": b"\xf2\x01\x02",
    "escape": b"\xf7\x02\xf3\x01",
}
ODDITIES = [
    *INSERTS,
    *("running status", "velocity 128", "no end", "riff", "chunks", "padding", "smpte"),
]


def chunk(name, body):
    return name + struct.pack(">I", len(body)) + body


def smf(*tracks, kind=1, division=480):
    header = chunk(b"MThd", struct.pack(">hhh", kind, len(tracks), division))
    return header + b"".join(chunk(b"MTrk", track) for track in tracks)


def odd_file(*oddities):
    """The three notes of `CLEAN`."""
    inserts = [INSERTS[name] for name in oddities if name in INSERTS]
    crotchet, track = 500 if "smpte" in oddities else 480, b""
    for pitch in PITCHES:
        status = b"" if "running status" in oddities else b"\x90"
        velocity = 128 if "velocity 128" in oddities else 127
        track += b"\0" + (status if track else b"\x90") + bytes([pitch, velocity])
        track += b"".join(delta(10) + insert for insert in inserts)
        track += delta(crotchet - 10 * len(inserts)) + status + bytes([pitch, 0])
    track += b"" if "no end" in oddities else END
    data = smf(track, division=-25 * 256 + 40 if "smpte" in oddities else 480)
    if "chunks" in oddities:
        data = data[:14] + chunk(b"Junk", b"MTrk?") + data[14:] + chunk(b"XFIH", END)
    if "riff" in oddities:
        inner = b"RMIDdata" + struct.pack("<I", len(data)) + data + b"\0" * (len(data) % 2)
        data = b"RIFF" + struct.pack("<I", len(inner)) + inner
    return data + (b"\x1a" * 40 if "padding" in oddities else b"")


@pytest.fixture
def save(tmp_path):
    def write(data):
        (path := tmp_path / "piece.mid").write_bytes(data)
        return path

    return write


def test_any_mixture_of_oddities_reads_as_the_clean_file(save):
    mixtures = [m for size in (0, 1, 2, 3) for m in itertools.combinations(ODDITIES, size)]
    for mixture in [*mixtures, ODDITIES]:
        assert read_midi(save(odd_file(*mixture))) == CLEAN, mixture


def test_a_loaded_file_saves_as_the_same_music(save):
    path = save(odd_file(*ODDITIES))
    editable(MidiReader(path)).save(path)
    assert read_midi(path) == CLEAN


def test_running_status_outlasts_a_sysex(save):
    path = save(smf(b"\0\x90\x3c\x40" + b"\0\xf0\x02\x7e\xf7" + b"\0\x3c\x00" + END))
    assert [m for _, m in read_midi(path)] == [b"\x90\x3c\x40", b"\xf0\x7e\xf7", b"\x90\x3c\x00"]


def test_tracks_and_tempos_are_merged_as_mido_merges_them(tmp_path):
    rng, midi = random.Random(0), mido.MidiFile(ticks_per_beat=96)
    for channel in range(3):
        track = midi.add_track()
        for _ in range(100):
            tempo = mido.MetaMessage("set_tempo", tempo=rng.randint(200_000, 900_000))
            note = mido.Message("note_on", channel=channel, note=rng.randrange(128))
            track.append(rng.choice((tempo, note, note)).copy(time=rng.choice((0, 0, 24, 200))))
    midi.save(path := tmp_path / "piece.mid")
    times = itertools.accumulate(message.time for message in midi)
    assert read_midi(path) == [
        (pytest.approx(t, abs=1e-6), bytes(message.bytes()))
        for t, message in zip(times, midi, strict=True)
        if not message.is_meta
    ]


def test_the_tracks_of_a_type_2_file_follow_one_another_each_at_its_own_tempo(save):
    notes = b"\0\x90\x3c\x40" + delta(480) + b"\x80\x3c\x00" + END
    slow = b"\0\xff\x51\x03" + (1_000_000).to_bytes(3, "big")
    assert [t for t, _ in read_midi(save(smf(slow + notes, notes, kind=2)))] == [0, 1, 1, 1.5]


def test_the_metre_reaches_the_notes_only_on_request(save):
    def bar(beats):
        notes = b"\0\x90\x3c\x40" + delta(100) + b"\x80\x3c\x00"
        return b"\0\xff\x58\x04" + bytes([beats, 2, 24, 8]) + notes * beats

    path = save(smf(bar(1) + bar(3) + bar(3) + bar(2) + END, division=100))
    (notes,) = lines_of(read_midi(path, metre=True), Config())
    assert [note.beat for note in notes] == [0, 0, 24, 48, 0, 24, 48, 0, 24]
    (notes,) = lines_of(read_midi(path), Config())
    assert {note.beat for note in notes} == {None, 0}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"ID3 and then some audio", "not a MIDI file"),
        (smf(END, kind=7), "unknown type"),
        (smf(END, division=0), "unit of time"),
        (smf(END) + smf(END), "joined"),
        (smf(END, END)[:-12], "track 2 is missing"),
        (smf(b"\0\x90\x3c") + END, "length is wrong"),
        (smf(b"\0\x3c\x40" + END), "before any status"),
        (smf(b"\0\x90\x90\x40" + END), "over 127"),
        (smf(b"\0\xff\x51\x03\0\0\0" + END), "tempo"),
        (smf(b"\x81" * 1_000_000), "no end"),
        (smf(b"\0\xf0\xff\xff\xff\x7f" + END), "ends within an event"),
        (smf(END) + chunk(b"MTrk", END) * 65_535, "65,535 tracks"),
        (smf(END) + bytes(MAX_FILE_BYTES), "limit of 8 MiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(save, data, cause):
    with pytest.raises(MotivicError, match=rf"piece\.mid: .*{cause}"):
        MidiReader(save(data))  # before any message is asked for


def test_a_file_is_played_in_little_more_memory_than_its_bytes(save):
    tempo = b"\0\xff\x51\x03\x07\xa1\x20"
    track = (tempo + b"\0\x90\x3c\x40\x10\x3c\x00" * 4) * 2000 + END
    path = save(smf(track, track))
    tracemalloc.start()
    try:
        reader = MidiReader(path)
        tracemalloc.reset_peak()  # which is that of the buffer for the largest file
        assert sum(1 for _ in reader) == reader.approximate_count() == 32_000
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 3 * path.stat().st_size


@pytest.mark.parametrize("size", [0, 127, 128, 129, 256, 20_000])
def test_a_meta_event_of_any_length_is_saved_as_it_was(save, size):
    data = smf(b"\0\xff\x01" + delta(size) + b"a" * size + END)
    editable(MidiReader(path := save(data))).save(path)
    assert path.read_bytes() == data
    assert mido.MidiFile(path).tracks[0][0].text == "a" * size


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    for path in (tmp_path / "absent.mid", tmp_path):
        with pytest.raises(MotivicError, match=path.name):
            read_midi(path)


def test_a_metre_that_is_absent_or_endless_is_refused(save):
    with pytest.raises(MotivicError, match="no metre"):
        read_midi(save(odd_file("smpte")), metre=True)
    with pytest.raises(MotivicError, match="too long"):
        read_midi(save(smf(b"\xff\xff\xff\x7f\x90\x3c\x40" + END, division=1)), metre=True)


def test_a_file_cut_anywhere_or_with_a_wrong_length_is_never_read_in_part(save):
    whole = odd_file()
    cut = [whole[:size] for size in range(len(whole))]
    for data in cut + [whole[:21] + bytes([size]) + whole[22:] for size in range(64)]:
        try:
            timed = read_midi(save(data))
        except MotivicError:
            continue
        assert timed == CLEAN, data


def test_random_damage_gives_sound_messages_or_one_clear_error(save):
    rng, outcomes = random.Random(0), set()
    for _ in range(1500):
        data = bytearray(odd_file(*rng.sample(ODDITIES, 4)))
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(data))
            data[at : at + rng.choice((0, 1, 1, 1, 2))] = rng.randbytes(rng.choice((0, 1, 1, 1)))
        path = save(data)
        try:
            timed = read_midi(path, metre=rng.random() < 0.2)
            editable(MidiReader(path))
        except MotivicError as error:
            outcomes.add("refused")
            assert "piece.mid" in str(error) and "\n" not in str(error)
            continue
        outcomes.add("read")
        assert [t for t, _ in timed] == sorted(t for t, _ in timed)
        assert all(bytes(mido.Message.from_bytes(m).bytes()) == m for _, m in timed)
    assert outcomes == {"read", "refused"}


def part(name, *channels, program=None):
    """A track with a note on each channel, counted from 1."""
    track = b"\0\xff\x03" + delta(len(name)) + name
    for channel in channels:
        track += b"" if program is None else bytes([0, 0xBF + channel, program])
        track += bytes([0, 0x8F + channel, 60, 90, 96, 0x8F + channel, 60, 0])
    return track + END


@pytest.mark.parametrize(
    ("tracks", "names"),
    [
        ([part(b"Song"), part(b" Solo \0", 1, program=40)], {1: "Solo"}),
        ([part(b"Song", 1, program=73)], {1: "Flute"}),
        ([part(b""), part(b"Song", 1, 2, 10, program=42)], {1: "Cello", 2: "Cello", 10: "Drums"}),
        (
            [part(b"Ch 01", 1, program=0), part(b"take.MID", 2), part(b"Instrument 3", 3)],
            {1: "Piano"},
        ),
        ([part(b"Right hand", 1), part(b"Left hand", 1)], {1: "Right hand / Left hand"}),
        ([part(b"", 1, program=56), part(b"", 1, program=57)], {1: "Trumpet", 2: "Trombone"}),
        ([part(b""), part("Flûte à bec".encode(), 1)], {1: "Flûte à bec"}),
        ([part(b""), part("ピアノの右手".encode("shift-jis"), 1)], {1: "ピアノの右手"}),
    ],
)
def test_instruments_are_named_from_their_tracks_or_programs(save, tracks, names):
    path = save(smf(*tracks))
    assert MidiReader(path).instrument_names() == names


def test_every_program_has_a_name_of_its_own():
    assert len(set(PROGRAMS)) == len(PROGRAMS) == 128
    assert [PROGRAMS[at] for at in (24, 56, 104, 127)] == [
        "Nylon guitar",
        "Trumpet",
        "Sitar",
        "Gunshot",
    ]
