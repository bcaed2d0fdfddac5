"""Whatever an instrument does to a tune, the same motive and the same phrases are heard."""

import random
from itertools import pairwise

import pytest

from motivic import Analyzer, Collector, Config, events
from motivic.lines import LineSettings
from motivic.notes import NoteSettings
from tests.core import instruments
from tests.core.playing import Rig, off, on


def hear(timed, config=None):
    analyzer = Analyzer(config, collector=Collector())
    return [
        event for t, message in timed for event in analyzer.feed(message, t)
    ] + analyzer.finish()


def gist(said):
    cues = [(e.phase, e.line, len(e.notes + e.expected)) for e in said if e.type == "motive"]
    melody = [e.pitch for e in said if e.type == "note" and e.line == 0]
    return cues, melody, sum(e.type == "silence" for e in said)


@pytest.mark.parametrize("seed", [4, 7, 9])
@pytest.mark.parametrize("fault", instruments.FAULTS)
def test_the_cues_are_those_of_the_clean_tune(fault, seed):
    notes = instruments.piece(seed)
    config = Config(notes=NoteSettings(one_player=fault is instruments.strings))
    clean, faulty = hear(instruments.timed(notes)), hear(fault(notes, random.Random(seed)), config)
    cues, melody, silences = gist(faulty)
    assert [phase for phase, *_ in cues] == ["discovered", "begun", "completed"]
    assert (cues, melody[fault is instruments.drone :], silences) == gist(clean)
    starts = [onset for onset, _ in faulty[-1].boundaries]
    after_rests = [b[0] for a, b in pairwise([[-9, 0], *notes]) if b[0] - a[0] - a[1] > 0.5]
    assert all(any(abs(start - onset) < 0.02 for start in starts) for onset in after_rests)
    assert len(starts) <= len(clean[-1].boundaries) + 1


@pytest.mark.parametrize("down", [False, True])
@pytest.mark.parametrize("gap", [0.01, 0.02, 0.03, 0.04])
def test_the_top_of_each_strum_is_the_melody_and_is_told_in_time(gap, down):
    tops = [64, 67, 69, 64, 65, 67, 72, 67] * 2
    notes = [
        [1 + k * 0.6 + gap * (5 - string if down else string), 0.3, top - under, 80]
        for k, top in enumerate(tops)
        for string, under in enumerate((24, 17, 12, 8, 5, 0))
    ]
    melody = [e for e in hear(instruments.timed(notes)) if e.type == "note" and e.line == 0]
    assert [note.pitch for note in melody] == tops
    assert max(note.t - note.onset for note in melody) < 0.0501


def test_with_no_window_passing_fingerings_are_left_out_once_one_has_been_heard():
    notes = instruments.piece(4)
    played = instruments.fingerings(notes, random.Random(0))
    line = Rig(lines=LineSettings(chord_window=0)).play(played).line(0)
    assert len(played) / 2 > len(notes) + 5
    assert len(line) - len(notes) in (1, 2)


def test_a_legato_players_repeated_notes_are_believed():
    pitches = [60, 62, 64, 65, 67, 67, 67, 64, 64]
    played = instruments.timed([[k / 2, 0.5, pitch, 90 - k] for k, pitch in enumerate(pitches)])
    assert Rig().play(played).line(0) == pitches


def test_a_sudden_pianissimo_is_no_ghost():
    played = instruments.timed([[k / 2, 0.4, 60 + k, 110 if k < 9 else 12] for k in range(18)])
    assert Rig().play(played).line(0) == list(range(60, 78))


def test_vibrato_a_scoop_and_a_slide_play_no_notes_on_their_way():
    def pitches(bends):
        moves = [(0.005 * k, (0xE0, 0, 64 + round(31 * bend))) for k, bend in enumerate(bends)]
        return Rig().play([moves[0], (0, on(60)), *moves[1:], (3, off(60))]).line(0)

    assert pitches([0.8 * (abs(k % 32 - 16) / 8 - 1) for k in range(300)]) == [60]
    assert pitches([min(0, k / 20 - 2) for k in range(300)]) == [60]
    assert pitches([min(2, k / 30) for k in range(300)]) == [60, 62]


def test_a_layer_is_a_player_from_its_first_note_of_its_own():
    first, second = (60, 62, 64, 65), (60, 62, 55, 53)
    notes = [
        [k / 2, 0.4, p, 80, c] for c, part in ((1, first), (2, second)) for k, p in enumerate(part)
    ]
    stage = Rig().play(instruments.timed(notes))
    assert [note.pitch for note in stage.heard if note.channel == 2] == [55, 53]
    assert len(stage.events) == 2 * len(notes)


def test_one_players_revision_leaves_anothers_boundary_in_unison():
    collector, note = Collector(), {"t": 1, "line": 0, "onset": 1, "pitch": 60}
    for channel in (1, 2):
        collector.add(events.Boundary(channel=channel, level="phrase", strength=1, cues={}, **note))
    assert collector.summary(2, 2, 1).boundaries == ((1, 60),)
    collector.add(events.Revision(t=2, channel=2, line=0, added=(), removed=((1, 60),), reason=""))
    assert collector.summary(2, 2, 1).boundaries == ((1, 60),)


def test_tight_repeats_are_believed_if_they_overlap_or_go_on():
    lead = [[k / 4, 0.2, 60 + k, 80] for k in range(5)]
    overlapping = [[2 + k / 4, 0.27, 67, 80] for k in range(3)]
    assert len(Rig().play(instruments.timed(lead + overlapping)).line(0)) == 8
    run = [[2 + k / 4, 0.245, 67, 80] for k in range(16)]
    assert len(Rig().play(instruments.timed(lead + run)).line(0)) == 5 + 16 - 3


def test_a_layer_stays_one_however_the_hands_are_spread():
    rng, tune = random.Random(0), instruments.piece(4)
    notes = tune + [[t + rng.uniform(-0.045, 0.045), s, p - 20, 60] for t, s, p, _ in tune[1:]]
    played = instruments.timed(notes + [[t + 0.001, *rest, 2] for t, *rest in notes])
    assert {note.channel for note in Rig().play(played).heard} == {1}


def test_a_slur_beside_another_strings_note_keeps_its_place_in_time():
    timed = [(1, on(64)), (1.4, off(64)), (1.5, on(62, 80, 2)), (1.8, (0xE1, 0, 0))]
    said = hear(
        [*timed, (1.802, on(67, 80, 3)), (3, off(67, 3))],
        Config(notes=NoteSettings(one_player=True)),
    )
    assert [e.onset for e in said if e.type == "note"] == [1, 1.5, 1.802, 1.802]


def test_an_uneven_players_tight_repeat_is_believed():
    lengths = 0.45, 0.35, 0.47, 0.4, 0.38, 0.498, 0.4
    notes = [[k / 2, length, 60 + min(k, 5), 80] for k, length in enumerate(lengths)]
    assert len(Rig().play(instruments.timed(notes)).line(0)) == len(notes)
