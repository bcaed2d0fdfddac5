"""Follows each recital through another pianist's performance, which has a marker on every bar."""

import argparse
import random
import time
from bisect import bisect
from collections import Counter
from pathlib import Path
from statistics import mean, median

import numpy as np

from motivic import Config, events
from motivic.align.texture import pitches_of
from motivic.follow import Follower, Programme
from motivic.pipeline import Pipeline
from motivic_stream.midi.files import read_midi
from motivic_stream.storage.rehearsals import read_programme
from tests.benchmarks.corpus import read_set

SPLICES, HEARD_AFTER = 12, 15.0


def follow(messages, *pieces):
    """The follower's events, and the CPU seconds for each note, keyboard and all."""
    said, programme = [], Programme({piece.name: piece for piece in pieces})
    pipeline = Pipeline(Config(), [Follower(programme, said.append)], lambda _: None, Counter())
    began = time.process_time()
    for t, message in messages:
        pipeline.feed(message, t)
    pipeline.finish()
    return said, (time.process_time() - began) / pipeline.keyboard.notes_read


def on_time(said, piece, bars, seconds):
    times = [
        [e.t for e in said if type(e) is events.Marker and e.at == at] for at, _ in piece.marks
    ]
    return mean(
        len(ts) == 1 and abs(ts[0] - bar) <= seconds for ts, bar in zip(times, bars, strict=True)
    )


def recovery(messages, piece, bars, rng):
    """After a jump of 4 to 30 bars, seconds until the place is right, and until it sounds so."""
    left = rng.randrange(8, len(bars) - 8)
    landed = min(len(bars) - 6, max(1, left + rng.choice((-1, 1)) * rng.randint(4, 30)))
    resumed = bars[left] + rng.choice((0, 3))
    later = resumed - bars[landed]
    played = [(t, message) for t, message in messages if t < bars[left] - 0.03]
    played += [(t + later, m) for t, m in messages if -0.03 <= t - bars[landed] < HEARD_AFTER]
    marks = [mark.at for mark in piece.marks]
    told = [
        (event.t - resumed, event.at, np.interp(event.t - later, bars, marks))
        for event in follow(played, piece)[0]
        if type(event) is events.Position and event.t > resumed and event.confidence > 0.5
    ]
    right = [wait for wait, at, true in told if abs(at - true) < 1]
    alike = [wait for wait, at, true in told if sound_alike(piece, at, true)]
    return min(right, default=HEARD_AFTER), min(right + alike, default=HEARD_AFTER)


def sound_alike(piece, *times):
    """Whether the last 2.5 s before two times in a piece have 85% of their pitches in common."""
    spans = [slice(bisect(piece.onsets, t - 2.5), bisect(piece.onsets, t)) for t in times]
    a, b = (Counter(p for chord in piece.chords[span] for p in pitches_of(chord)) for span in spans)
    return 2 * (a & b).total() > 0.85 * (a.total() + b.total())


def rehearsed(folder):
    return [label for label in read_set(folder / "labels.jsonl") if "rehearsal" in label]


def score(folder):
    """The share of markers that fire once and on time, as a mean over pieces."""
    rows = []
    for label in rehearsed(folder):
        [piece] = read_programme([folder / label["rehearsal"]])
        said, _ = follow(read_midi(folder / f"{label['id']}.mid"), piece)
        rows.append([on_time(said, piece, label["downbeats"], seconds) for seconds in (0.1, 0.3)])
    return dict(zip(("within 0.1 s", "within 0.3 s"), np.mean(rows, axis=0), strict=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds concerts/recitals/")
    folder, rng = parser.parse_args().data / "concerts" / "recitals", random.Random(0)
    labels = rehearsed(folder)
    pieces = read_programme([folder / label["rehearsal"] for label in labels])
    rows, waits, false = [], [], 0
    for label, piece in zip(labels, pieces, strict=True):
        messages, bars = read_midi(folder / f"{label['id']}.mid"), label["downbeats"]
        (_, cost), (_, baseline) = follow(messages, piece), follow(messages)
        among_all = follow(messages, *pieces)[0]
        others, waiting = follow(messages, *[other for other in pieces if other is not piece])
        false += sum(type(event) is events.Marker for event in others)
        waits += [recovery(messages, piece, bars, rng) for _ in range(SPLICES)]
        rows.append(
            {
                "within 0.1 s, in a programme of them all": on_time(
                    [event for event in among_all if event.piece == piece.name], piece, bars, 0.1
                ),
                "added µs a note": 1e6 * (cost - baseline),
                "added µs a note, waiting for any of the others": 1e6 * (waiting - baseline),
            }
        )
    for name in rows[0]:
        print(f"{name}: {mean(row[name] for row in rows):.3f}")
    print(f"markers fired by a piece that is not in the programme: {false}")
    for title, each in zip(("its place", "it or its twin"), zip(*waits, strict=True), strict=True):
        soon = mean(wait <= 3 for wait in each)
        print(f"a jump to {title}: median {median(each):.1f} s, {soon:.2f} within 3 s")


if __name__ == "__main__":
    main()
