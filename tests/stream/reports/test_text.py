import re

from msgspec.structs import replace

from motivic import events
from motivic_stream.reports.analysis import Analysis
from motivic_stream.reports.text import report
from tests.stream.samples import beat, boundary, key, note, ranked, section

TUNE, ANSWER = ((0.0, 65), (1.0, 69), (2.0, 70)), ((6.0, 60), (7.0, 64), (8.0, 65))


def piece(motives=1, first=(), earlier=TUNE, names=frozendict()):
    best = [
        ranked(7 + i, earlier, ANSWER, channel=1, section=earlier != TUNE) for i in range(motives)
    ]
    return Analysis(
        [
            *first,
            *(boundary(onset=t, pitch=pitch, channel=1) for t, pitch in (TUNE[0], ANSWER[0])),
            *(note(pitch, onset=onset, channel=1) for onset, pitch in TUNE + ANSWER),
            events.Release(t=9.0, channel=1, line=0, onset=8.0, pitch=65),
            events.Summary(
                source="song",
                t=9.0,
                notes_read=6,
                last_onset=8.0,
                boundaries=(TUNE[0], ANSWER[0]),
                motives=tuple(best),
            ),
        ],
        names,
    )


def test_it_names_notes_times_and_variations():
    lines = [" ".join(line.split()) for line in report(piece()).splitlines() if line]
    assert lines == [
        "song: 0:09.0, 6 notes, 2 phrases, 1 motive",
        "Heard 0:00.0 0:09.0",
        "Motive 7 #" + "=" * 14 + "." * 27 + "#" + "=" * 14 + "." * 7,
        "Motives, the most salient first",
        "Motive 7: 3 notes, heard 2 times",
        "0:00.0 F4 A4 Bb4",
        "0:06.0 C4 E4 F4 down a fourth",
        "Phrases",
        "0:00.0 F4 A4 Bb4",
        "0:06.0 C4 E4 F4",
    ]


def test_another_channel_in_unison_takes_neither_the_phrase_nor_the_motive():
    text = report(piece(first=[note(65, onset=0.0, channel=2)]))
    assert "Phrases, Channel 1\n     0:00.0  F4 A4 Bb4" in text
    assert "Channel 2" not in text


def test_a_sections_drums_are_not_taken_for_its_tune():
    beats = tuple((beat / 2, 42) for beat in range(1, 5))
    drums = [note(pitch, onset=onset, channel=10) for onset, pitch in beats]
    assert "hi-hat" not in report(piece(first=drums, earlier=tuple(sorted(TUNE + beats))))


def test_it_opens_with_the_form_as_corrected_and_divided_later():
    told = [section(1, 0), section(1, 2, 0), section(2, 4), section(1, 4, 0), section(3, 6)]
    lines = report(piece(first=[*told, section(4, 8, earlier=7)])).splitlines()
    assert lines[2:4] == ["Form", "     0:00.0  Ax3 B Cx2"]
    assert " ".join(lines[4].split()) == "A = Section 1 B = Section 3 C = Section 4"


def test_it_gives_the_tempo_and_the_keys_and_spells_by_them():
    beats = [beat(k / 2, k % 3 + 1) for k in range(18)]
    chord = events.Chord(t=1, root=6, triad="maj", bass=6, name="F#")
    whole = piece(first=[*beats, chord, key(2, 6, "major", "F# major")])
    lines = [" ".join(line.split()) for line in report(whole).splitlines() if line]
    assert lines[1:4] == ["Tempo: 120 beats a minute, 3 to a bar", "Keys", "0:02.0 F# major"]
    assert "0:00.0 E#4 A4 A#4" in lines
    assert "Chords" not in lines
    assert "Chords\n     0:01.0  F#\n" in report(whole, everything=True)


def test_it_names_the_instruments_and_tells_like_ones_apart():
    others = [note(50, onset=0.5, channel=channel) for channel in (2, 3, 4)]
    text = report(piece(first=others, names={1: "Oboe\x1b", 2: "Horn", 3: "Horn", 9: "Tacet"}))
    lines = [" ".join(line.split()) for line in text.splitlines() if line]
    named = ["1 Oboe\\x1b", "2 Horn (channel 2)", "3 Horn (channel 3)", "4 Channel 4"]
    assert lines[1:6] == ["Instruments, by channel", *named]
    assert "0:06.0 C4 E4 F4 Oboe\\x1b, down a fourth" in lines
    assert "Phrases, Oboe\\x1b" in lines
    assert "Tacet" not in text


def test_its_totals_equal_its_lists():
    unison = [boundary(onset=0.0, pitch=65, channel=2), note(65, onset=0.0, channel=2)]
    whole = piece(first=unison)
    miscounted = replace(whole.summary.motives[0], count=9)
    text = report(Analysis([*whole.events[:-1], replace(whole.summary, motives=(miscounted,))]))
    assert "3 phrases" in text.splitlines()[0]
    assert len(re.findall(r"\d:\d\d\.\d", text[text.index("Phrases") :])) == 3
    assert "heard 2 times" in text


def test_a_long_list_is_cut_unless_everything_is_asked_for():
    assert "and 8 more motives" in report(piece(20))
    assert report(piece(20), everything=True).count("heard 2 times") == 20
