import random
import re
from itertools import accumulate, pairwise

import pytest
from msgspec.structs import replace

from motivic import Analyzer, events
from motivic.midi import CLOCK, START, STOP
from motivic_stream.outputs.cues.beat_clock import MOST_CHANGE, BeatClock
from motivic_stream.outputs.cues.settings import ClockSettings
from tests.stream.outputs.looper import clocked, songs
from tests.stream.samples import beat


def beats(periods, start=0.0, late=lambda: 0.0, **fields):
    """In bars of four. Each is told `late`, as when it waits for a chord."""
    times = list(accumulate(periods, initial=start))
    return [
        replace(beat(t + late(), k % 4 + 1), **{"bpm": 60 / (end - t), "next": end} | fields)
        for k, (t, end) in enumerate(pairwise(times))
    ]


def gaps(times):
    return [later - t for t, later in pairwise(times)]


def test_it_counts_in_starts_on_a_downbeat_and_stops_after_the_beats():
    rng = random.Random(0)
    sent = clocked(beats([0.5] * 20, late=lambda: rng.uniform(0, 0.1)))
    [ticks] = songs(sent)
    assert sent[0] == (pytest.approx(0.5), CLOCK)
    assert ticks == pytest.approx([2 + k / 48 for k in range(len(ticks))])
    assert sent[-1] == (pytest.approx(12, abs=0.03), STOP)


def test_with_no_bar_it_starts_after_eight_beats_and_in_free_playing_never():
    assert songs(clocked(beats([0.5] * 20, number=None)))[0][0] == pytest.approx(4)
    assert clocked(beats([0.5] * 20, confidence=0.2)) == []


def test_motivic_itself_reads_it_as_the_same_beats():
    follower = Analyzer()
    sent = clocked(beats([0.5] * 20))
    told = [e for t, status in sent for e in follower.feed([status], t) if e.type == "beat"]
    assert [(e.number, e.bpm) for e in told[:5]] == [(n, 120) for n in (1, 2, 3, 4, 1)]


@pytest.mark.parametrize(
    "change", [[0.4], [0.6], [0.7, 0.5], [0.5 - k / 200 for k in range(30)]], ids=str
)
def test_it_glides_to_a_new_tempo_or_phase(change):
    said = beats([0.5] * 12 + change + change[-1:] * 24)
    [ticks] = songs(clocked(said))
    for event in said[-4:]:
        assert min(abs(t - event.t) for t in ticks[::24]) < 0.002


@pytest.mark.parametrize("level", [0.25, 1.0])
def test_it_keeps_its_tempo_when_the_tracker_changes_level(level):
    [ticks] = songs(clocked(beats([0.5] * 12 + [level] * 12)))
    assert gaps(ticks) == pytest.approx([1 / 48] * (len(ticks) - 1))


def test_it_can_run_on_through_a_rest():
    said = beats([0.5] * 12) + beats([0.5] * 12, start=20)
    assert len(songs(clocked(said))) == 2
    assert len(songs(clocked(said, stop_after=60))) == 1


def test_it_follows_one_source():
    ours, theirs = beats([0.5] * 20), beats([0.7] * 14, start=0.1, source="other")
    both = sorted(ours + theirs, key=lambda event: event.t)
    assert clocked(both) == clocked(ours)
    assert clocked(both, source="other") == clocked(theirs)


def test_the_end_of_the_source_stops_it():
    end = events.Summary(
        source="piano", t=6.1, notes_read=0, last_onset=None, boundaries=(), motives=()
    )
    assert clocked([*beats([0.5] * 12), end])[-1] == (6.1, STOP)


def test_a_stall_loses_no_tick_and_brings_no_burst():
    said = beats([0.5] * 20)
    [ticks] = songs(clocked(said, stall=lambda t: 0.2 if 5.01 < t < 5.03 else 0))
    assert max(gaps(ticks)) > 0.2 and min(gaps(ticks)) > 0.01
    assert ticks[200:400] == pytest.approx(songs(clocked(said))[0][200:400])


def test_a_port_that_opens_again_is_stopped_and_then_started_afresh():
    clock, sent = BeatClock(ClockSettings()), []
    for k, event in enumerate(beats([0.5] * 24)):
        while clock.deadline < event.t:
            sent += clock.advance(clock.deadline)
        sent += [*clock.hear(event, event.t), *(clock.opening() if k == 10 else ())]
    assert [status for (status,) in sent if status != CLOCK] == [START, STOP, START]


@pytest.mark.parametrize("seed", range(20))
def test_whatever_the_tracker_says_there_is_no_jump(seed):
    rng, said = random.Random(seed), beats([0.5] * 8)
    for _ in range(12):
        periods = [rng.uniform(0.22, 1.5)] * rng.randint(1, 30)
        start = said[-1].t + rng.choice([0.1, 0.5, 1, 8])
        said += beats(periods, start, confidence=rng.random())
    sent = clocked(said)
    letters = "".join({CLOCK: ".", START: "[", STOP: "]"}[status] for _, status in sent)
    assert re.fullmatch(r"(\.+\[\.*\])+\.*", letters)
    for ticks in songs(sent):
        assert all(abs(b / a - 1) < 1.001 * MOST_CHANGE for a, b in pairwise(gaps(ticks)))
        assert all(30 < 60 / (24 * gap) < 400 for gap in gaps(ticks))
