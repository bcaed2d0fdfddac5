import gc
import math
import random

import pytest

from motivic.note import Note
from motivic.phrases.models import Models
from tests.benchmarks import corpus
from tests.core.phrases.playing import TWINKLE, Listener, notes_of

STARTS = [0, 7, 14, 21, 28, 35]
RIGHT = (STARTS, [0, *STARTS[2:]])
"""With no earlier phrase to go by, the first two lines may be heard as one."""


def judged_by(live, hindsight):
    return Models(live, hindsight, ending=lambda *_: 0.0)


def random_notes(seed, count, lines=(0,)):
    rng, notes, now = random.Random(seed), [], 0.0
    for _ in range(count):
        now += rng.choice([0, 0.001, 0.1, 0.2, 0.2, 0.4, 0.4, 0.4, 0.8, 1.2]) * rng.uniform(1, 1.1)
        note = Note(now, rng.randrange(128), rng.randrange(1, 128), 1, line=rng.choice(lines))
        note.key_up, note.end = now, rng.choice([None, now, now + rng.random()])
        notes.append(note)
    return notes


@pytest.mark.parametrize("beat", [0.25, 0.4, 0.6])
def test_a_song_is_cut_into_its_lines_on_their_first_notes(beat):
    notes = notes_of(TWINKLE, beat)
    listener = Listener().play(notes)
    boundaries, found = listener.of_type("boundary"), listener.starts(notes)
    assert found in RIGHT
    assert [(e.t, e.onset, e.pitch) for e in boundaries if e.level == "phrase"] == [
        (notes[i].onset, notes[i].onset, notes[i].pitch) for i in found
    ]
    assert set(STARTS) <= set(listener.starts(notes, "segment"))


def test_a_performance_is_summed_up_by_the_analyzer():
    written = [[n.onset, n.end - n.onset, n.pitch, 80] for n in notes_of(TWINKLE)]
    played = corpus.perform(written, seed=1)
    names = [corpus.name(note) for note in played]
    assert [names.index(start) for start in corpus.analyse(played)[-1].boundaries] in RIGHT


def test_each_melody_note_has_its_curves():
    notes = random_notes(0, 200, lines=(0, 1))
    deltas = Listener().play(notes).of_type("deltas")
    assert [e.onset for e in deltas] == [note.onset for note in notes if note.line == 0]
    assert all(0 <= v <= 1 for e in deltas for v in (*e.values.values(), *e.thresholds.values()))


def test_silence_comes_once_and_later_in_slow_music():
    def delay(beat):
        notes = notes_of(TWINKLE, beat)
        (silence,) = Listener().play(notes).wait().of_type("silence")
        assert silence.since == notes[-1].end
        return silence.t - silence.since

    assert 1 < delay(0.3) < delay(0.7) <= 4


def test_a_held_note_puts_the_silence_off_until_after_its_release():
    notes = notes_of(TWINKLE, 0.3)
    last = notes[-1]
    last.key_up = last.end = None
    listener = Listener().play(notes).wait(last.onset + 2)
    assert not listener.of_type("silence")
    last.key_up = last.end = last.onset + 2
    assert [e.t for e in listener.wait().of_type("silence")] == [pytest.approx(last.end + 1.5)]


def test_a_stuck_pedal_does_not_keep_the_phrase_open():
    notes = notes_of(TWINKLE, end=None)
    listener = Listener().play(notes).wait()
    (silence,) = listener.of_type("silence")
    assert silence.t - notes[-1].onset < 5
    assert listener.starts(notes) in RIGHT


def test_after_an_hour_of_silence_a_song_is_heard_as_if_it_were_the_first():
    fresh, late = notes_of(TWINKLE, 0.25), notes_of(TWINKLE, 0.25, start=4096.0)
    chances = Listener().play(random_notes(1, 100)).play(late).chances
    assert [chances[note] for note in late] == list(Listener().play(fresh).chances.values())


@pytest.mark.parametrize(("first", "second"), [(0.6, 0.2), (0.2, 0.6)])
def test_phrases_are_found_again_within_four_of_a_tempo_jump(first, second):
    before = notes_of(TWINKLE, first)
    after = notes_of(TWINKLE * 2, second, start=before[-1].end)
    found = Listener().play(before + after).starts(after)
    assert [i for i in found if i >= 28] == [*range(28, 84, 7)]


def test_sensitivity_adds_phrases_and_leaves_their_probabilities():
    notes = random_notes(2, 500)
    runs = [Listener(sensitivity).play(notes) for sensitivity in (0, 0.5, 1)]
    few, usual, many = (set(listener.starts(notes)) for listener in runs)
    assert few < usual < many
    assert runs[0].chances == runs[1].chances


def test_progress_rises_through_a_phrase_and_is_zero_in_silence():
    notes = notes_of(TWINKLE)
    listener = Listener().play(notes[:33])
    assert listener.stage.progress(1, notes[32].onset) == pytest.approx(0.5)
    assert listener.stage.progress(2, notes[32].onset) == 0
    assert listener.wait().stage.progress(1, 60) == 0


def test_hindsight_moves_a_boundary_four_notes_later():
    models = judged_by(
        live=lambda arrival, _: {7: 0.7, 8: 0.2}.get(arrival.index, 0),
        hindsight=lambda arrival, _: {7: 0.1, 8: 0.9}[arrival.index],
    )
    notes = notes_of([[(60 + i, 1) for i in range(20)]])
    revisions = Listener(models=models).play(notes).wait().of_type("revision")
    assert [(e.t, e.added, e.removed) for e in revisions] == [
        (notes[11].onset, (), ((notes[7].onset, 67),)),
        (notes[12].onset, ((notes[8].onset, 68),), ()),
    ]


def test_one_short_note_is_no_phrase():
    def judge(arrival, _):
        return 0.9 * (arrival.index in (4, 5, 13, 14))

    notes = notes_of(TWINKLE)
    listener = Listener(models=judged_by(judge, judge)).play(notes)
    assert listener.starts(notes) == [0, 4, 13, 14]  # Note 13 is long.


def test_finishing_publishes_the_revisions_that_wait():
    models = judged_by(live=lambda arrival, _: 0.7 * (arrival.index == 7), hindsight=lambda *_: 0.1)
    notes = notes_of(TWINKLE)[:9]
    listener = Listener(models=models).play(notes)
    assert not listener.of_type("revision")
    listener.stage.close(4.0)
    assert [e.removed for e in listener.of_type("revision")] == [((notes[7].onset, 65),)]


def test_other_lines_get_segments_only():
    notes = notes_of(TWINKLE, line=1)
    listener = Listener().play(notes).wait()
    assert {(e.type, e.level) for e in listener.said} == {("boundary", "segment")}
    assert listener.chances[notes[7]] > 0.5 > listener.chances[notes[8]]


def test_drums_open_a_phrase_only_after_a_silence():
    notes = notes_of(TWINKLE, drum=True) + notes_of(TWINKLE, start=25.0, drum=True)
    assert Listener().play(notes).starts(notes) == [0, 42]


@pytest.mark.parametrize("seed", range(6))
def test_any_notes_give_sound_events(seed):
    listener = Listener(sensitivity=seed / 5).play(random_notes(seed, 1500, (0, 0, 0, 1))).wait()
    assert [e.t for e in listener.said] == sorted(e.t for e in listener.said)
    assert listener.stage.deadline == math.inf
    starts = []
    for event in listener.said:
        if event.type == "boundary":
            assert 0 <= event.strength <= 1
            assert round(sum(event.cues.values()), 2) in (0, 1)
            starts += [(event.onset, event.pitch)] * (event.level == "phrase")
        elif event.type == "revision":
            assert set(event.removed) <= set(starts)
            starts = [start for start in starts if start not in event.removed] + [*event.added]
    assert len(starts) == len(set(starts))


@pytest.mark.parametrize("chance", [0.0, 0.5])
def test_nothing_grows_whether_phrases_never_end_or_always_do(chance):
    def held(thing, seen):
        if id(thing) in seen or callable(thing):
            return 0
        seen.add(id(thing))
        return 1 + sum(held(part, seen) for part in gc.get_referents(thing))

    listener = Listener(models=judged_by(lambda *_: chance, lambda *_: chance))
    notes = notes_of(TWINKLE * 100)
    early = held(listener.play(notes[:840]).stage, set())
    assert held(listener.play(notes[840:]).stage, set()) < 1.05 * early
