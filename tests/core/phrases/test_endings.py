import random

import pytest

from tests.benchmarks.corpus import analyse, name
from tests.core.phrases.playing import TWINKLE, notes_of


def licks(count=12):
    """Quick runs of unequal lengths, with a breath after each."""
    rng, t, phrases = random.Random(0), 0.0, []
    for _ in range(count):
        pitch, phrase = rng.randint(58, 72), []
        for _ in range(rng.randint(9, 18)):
            phrase.append(
                [round(t, 3), 0.14, pitch := pitch + rng.choice((-3, -2, -1, 1, 2, 4)), 80]
            )
            t += 0.17
        phrases.append(phrase)
        t += rng.uniform(0.8, 1.3)
    return phrases


def endings(notes):
    return [event for event in analyse(notes) if event.type == "ending"]


def test_an_ending_comes_in_the_breath_with_the_notes_of_its_phrase():
    phrases = licks()
    said = endings([note for phrase in phrases for note in phrase])
    assert [ending.notes for ending in said] == [tuple(map(name, phrase)) for phrase in phrases]
    waits = [e.t - phrase[-1][0] - phrase[-1][1] for e, phrase in zip(said, phrases, strict=True)]
    assert sorted(waits)[len(waits) // 2] < 0.35


def test_a_legato_phrase_ends_during_its_last_note():
    notes = [[note.onset, note.end - note.onset, note.pitch, 80] for note in notes_of(TWINKLE * 2)]
    last_notes = [name(note) for note in notes[6::7]]
    said = [ending.notes[-1] for ending in endings(notes)]
    assert set(said) <= set(last_notes)
    assert len(said) >= 9


@pytest.mark.parametrize("early", [0.005, 0.02, 0.034])
def test_none_is_said_once_the_next_note_has_been_struck(early):
    first, second, *_ = licks()
    due = endings(first + second)[0].t
    said = endings([*first, [due - early, 0.14, 65, 80]])
    assert [ending.notes[-1][1] for ending in said] == [65]


def test_each_silence_of_a_tune_follows_an_ending_and_drums_have_none():
    notes = [[0, 9, 60, 80], [20, 0.1, 62, 80], [30, 0.1, 38, 80, 9]]
    kinds = [e.type for e in analyse(notes) if e.type in ("ending", "silence")]
    assert kinds == ["ending", "silence", "ending", "silence", "silence"]
