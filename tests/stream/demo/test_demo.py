"""The default analysis hears the demo as it is written, whichever performance it gets."""

import pytest

from motivic import Analyzer, events
from motivic_stream import demo
from motivic_stream.wording import changes

BEAT, BAR, SECTION = 0.5, 2, 8
REFRAIN, SOFT, MINOR = ["C", "F", "G", "C"], ["Am", "Dm", "F", "G"], ["Cm", "Ab", "Fm", "G"]


@pytest.fixture(scope="module", params=range(8))
def heard(request):
    """Gives one performance's events of a kind."""
    analyzer = Analyzer()
    said = [e for t, message in demo.messages(request.param) for e in analyzer.feed(message, t)]
    said += analyzer.finish()
    return lambda kind: [event for event in said if isinstance(event, kind)]


def test_every_key_is_released_before_it_is_struck_again():
    down = set()
    for _, (status, pitch, _) in demo.messages():
        assert (pitch in down) == (status == 0x80)
        down ^= {pitch}
    assert not down


def test_a_seed_gives_a_performance_of_its_own():
    assert demo.messages() == demo.messages() != demo.messages(seed=2)


def test_the_form_is_a_rondo(heard):
    sections = heard(events.Section)
    assert [section.id for section in sections] == [1, 2, 2, 1, 3, 3, 1]
    assert [section.since for section in sections] == pytest.approx(range(0, 56, SECTION), abs=0.1)


def test_each_section_begins_a_phrase(heard):
    starts = {round(b.onset) for b in heard(events.Boundary) if b.level == "phrase"}
    assert starts >= set(range(0, 56, SECTION))


def test_the_beat_is_the_crotchet_and_from_the_fourth_bar_each_has_its_number(heard):
    beats = [beat for beat in heard(events.Beat) if 3 * BAR - 0.2 < beat.t < 54.2]
    assert [beat.t for beat in beats] == pytest.approx([n * BEAT for n in range(12, 109)], abs=0.15)
    assert [beat.number for beat in beats] == [n % 4 + 1 for n in range(12, 109)]
    assert all(beat.bpm == pytest.approx(120, abs=8) for beat in beats)


def test_the_key_turns_minor_for_the_minor_episode(heard):
    keys = [(key.name, key.t // SECTION) for key in heard(events.Key)]
    assert keys == [("C major", 0), ("C minor", 4), ("C major", 6)]


def test_each_bar_has_its_chord(heard):
    chords = heard(events.Chord)
    middles = [BAR * (bar + 0.5) for bar in range(28)]
    names = [[chord.name for chord in chords if chord.t < t][-1] for t in middles]
    assert names == REFRAIN + 2 * SOFT + REFRAIN + 2 * MINOR + REFRAIN
    assert len(chords) == 29, "one for each bar, and the silence at the end"


def test_the_motives_are_the_three_tunes_and_the_refrains_opening(heard):
    (summary,) = heard(events.Summary)
    found = {
        (motive.id, len(motive.occurrences[0])): [
            (round(notes[0][0]), changes(hearing.variation))
            for notes, hearing in zip(motive.occurrences, motive.hearings, strict=True)
        ]
        for motive in summary.motives
    }
    higher = "up a fourth"
    assert found == {
        (1, 5): [(0, ""), (2, higher), (24, ""), (26, higher), (48, ""), (50, higher)],
        (2, 14): [(8, ""), (16, "")],
        (3, 15): [(0, ""), (24, ""), (48, "1 note added")],
        (4, 13): [(32, ""), (40, "")],
    }


def test_the_first_cue_comes_early_and_none_is_false(heard):
    (summary,), cues = heard(events.Summary), heard(events.Motive)
    true = {(motive.id, notes[0]) for motive in summary.motives for notes in motive.occurrences}
    assert (cues[0].phase, cues[0].t < 5) == ("discovered", True)
    assert {(cue.id, cue.notes[0]) for cue in cues} <= true
    assert "abandoned" not in [cue.phase for cue in cues]
    assert not heard(events.Cycle)
