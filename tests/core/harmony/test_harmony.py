import random

import pytest

from motivic import Analyzer
from motivic.tonality import Tonality
from tests.benchmarks.corpus import analyse, messages
from tests.core.playing import control, on

C, F, G, AM, DM, E = (
    (48, 52, 55),
    (53, 57, 60),
    (55, 59, 62),
    (57, 60, 64),
    (50, 53, 57),
    (52, 56, 59),
)
TRIADS = {"maj": (0, 4, 7), "min": (0, 3, 7), "dim": (0, 3, 6), "aug": (0, 4, 8), "sus": (0, 5, 7)}


def block(chords, seconds=1.0, start=0.0, shift=0):
    return [
        [start + k * seconds, 0.95 * seconds, pitch + shift, 70]
        for k, chord in enumerate(chords)
        for pitch in chord
    ]


def said(kind, notes):
    return [event for event in analyse(notes) if event.type == kind]


def tones(root, triad):
    return {(root + note) % 12 for note in TRIADS[triad]}


def names(notes):
    return [chord.name for chord in said("chord", notes)]


@pytest.mark.parametrize("seed", range(10))
def test_any_triad_after_any_other_is_named_as_it_is_struck(seed):
    rng, wanted = random.Random(seed), []
    while len(wanted) < 20:
        chord = rng.randrange(12), rng.choice([*TRIADS, "maj", "min"])
        if not wanted or tones(*chord) != tones(*wanted[-1]):
            wanted.append(chord)
    *chords, last = said("chord", block([[48 + r + n for n in TRIADS[t]] for r, t in wanted]))
    assert [(chord.root, chord.triad) for chord in chords] == wanted
    assert [chord.t for chord in chords] == pytest.approx(range(20), abs=0.04)
    assert (last.root, last.triad, last.bass, last.name) == (None,) * 4
    assert last.t == pytest.approx(22, abs=0.1)


def test_a_name_has_the_seventh_and_the_bass_and_suits_the_key():
    chords = [(50, 54, 57), (45, 55, 61, 64), (50, 54, 57), (42, 57, 61, 64), (47, 55, 62)]
    assert names(block(chords)) == ["D", "A7", "D", "F#m7", "G/B", None]
    assert names(block(chords, shift=1)) == ["Eb", "Bb7", "Eb", "Gm7", "Ab/C", None]


def test_nothing_flickers_within_an_arpeggio_or_on_a_passing_note():
    notes = []
    for bar, (root, third, fifth) in enumerate([C, F, G, C] * 2):
        figure = [root - 12, fifth - 12, root, third, fifth, third, root, fifth - 12]
        notes += [[2 * bar + k / 4, 0.24, pitch, 60] for k, pitch in enumerate(figure)]
        tune = [root + 24, root + 26, third + 24, fifth + 24]
        notes += [[2 * bar + k / 2, 0.48, pitch, 80] for k, pitch in enumerate(tune)]
    assert [name and name[0] for name in names(notes)] == [*"CFGCFGC", None]


def test_the_pedal_keeps_a_chord_and_its_bass():
    def heard(pedal):
        notes = [[0, 0.2, 33, 80], [0.3, 0.2, 60, 60], [0.3, 0.2, 64, 60], [0.3, 0.2, 67, 60]]
        analyzer = Analyzer()
        for t, message in [(0, control(64, pedal)), *messages(notes)]:
            analyzer.feed(message, t)
        analyzer.advance(3.5)
        return analyzer.chord

    assert heard(0) is None
    assert heard(127).bass == 9


def test_a_band_is_heard_as_a_whole_and_its_drums_not_at_all():
    notes = block([C, AM, F, G, C])
    band = [[t + 0.008 * (k % 3), *rest, k % 3] for k, (t, *rest) in enumerate(notes)]
    drums = [[k / 4, 0.1, (42, 46, 37)[k % 3], 120, 9] for k in range(20)]
    assert names(band + drums) == ["C", "Am", "F", "G", "C", None]
    assert said("chord", drums) == said("key", drums) == []


@pytest.mark.parametrize("shift", range(12))
def test_a_cadence_gives_its_key_once(shift):
    major, minor = block([C, F, G, C] * 3, shift=shift), block([AM, DM, E, AM] * 3, shift=shift)
    assert [(key.tonic, key.mode) for key in said("key", major)] == [(shift, "major")]
    assert [(key.tonic, key.mode) for key in said("key", minor)] == [((9 + shift) % 12, "minor")]


def test_a_modulation_changes_the_key_and_one_borrowed_chord_does_not():
    home = block([C, F, G, C] * 3 + [C, (50, 54, 57), G, C] + [C, F, G, C])
    keys = said("key", home + block([C, F, G, C] * 3, start=20, shift=4))
    assert [key.name for key in keys if key.t < 20] == ["C major"]
    assert (keys[-1].name, keys[-1].t < 32) == ("E major", True)


@pytest.mark.parametrize(
    ("chords", "shift", "name"), [([AM, DM, E, AM], 0, "A minor"), ([C, G, AM, F], 7, "G major")]
)
def test_a_long_stay_in_one_key_does_not_hide_a_near_one(chords, shift, name):
    last = said("key", block([C, F, G, C] * 20) + block(chords * 20, start=80, shift=shift))[-1]
    assert (last.name, last.t < 120) == (name, True)


def test_a_chord_lasts_while_its_keys_are_down_and_a_suspension_is_one_chord():
    assert said("chord", [*block([C], 8), [4.1, 0.1, 72, 60]])[-1].t > 9
    assert names(block([(48, 53, 55), (48, 50, 55)] * 3)) == ["Csus4", None]


@pytest.mark.parametrize("length", [0.2, 2.9])
def test_a_cycle_of_slow_chords_ends_when_they_no_longer_change(length):
    notes = [[t, length, *rest] for t, _, *rest in block([C, F, G] * 3 + [C] * 20, 3)]
    cycles = [cycle for cycle in said("cycle", notes) if cycle.chords]
    assert [(cycle.phase, int(cycle.t)) for cycle in cycles] == [("started", 18), ("ended", 36)]


def test_a_note_that_is_over_at_time_zero_falls_silent():
    analyzer = Analyzer()
    for pitch in C:
        analyzer.feed(on(pitch), 0.0)
    assert [e.name for e in analyzer.finish() if e.type == "chord"] == ["C", None]


def test_three_chords_three_times_are_a_cycle():
    cycles = [cycle for cycle in said("cycle", block([C, F, G] * 3)) if cycle.chords]
    assert [(cycle.phase, cycle.rounds) for cycle in cycles] == [("started", 2), ("ended", 3)]
    first = cycles[0]
    assert (first.chords, first.period, first.seconds, first.line) == (("C", "F", "G"), 3, 3, None)
    assert first.notes == ((3, 48), (4, 53), (5, 55))


def test_a_cycle_of_chords_ends_on_another_chord_or_a_reset():
    cycles = [c for c in said("cycle", block([C, AM, F, G] * 3 + [E, AM, DM])) if c.chords]
    assert [(cycle.phase, int(cycle.t)) for cycle in cycles] == [("started", 8), ("ended", 12)]
    analyzer = Analyzer()
    for t, message in messages(block([C, F, G] * 3)):
        analyzer.feed(message, t)
    assert analyzer.key and analyzer.chord
    assert [e.phase for e in analyzer.reset(t) if e.type == "cycle" and e.chords] == ["ended"]
    assert analyzer.key is analyzer.chord is None


@pytest.mark.parametrize("tonic", range(12))
@pytest.mark.parametrize("scale", [(0, 2, 4, 5, 7, 9, 11), (0, 2, 3, 5, 7, 8, 11)])
def test_a_scale_in_any_key_is_spelt_in_steps(tonic, scale):
    key = Tonality(tonic, minor=3 in scale)
    steps = [key.staff_step(60 + tonic + note) for note in scale]
    assert [step - steps[0] for step in steps] == list(range(7))
