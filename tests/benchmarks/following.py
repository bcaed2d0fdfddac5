"""Follows each recital through another pianist's performance, which has a marker on every bar."""

import argparse
import random
import time
from collections import Counter
from pathlib import Path
from statistics import mean, median

import numpy as np

from motivic import Config, events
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
    """Seconds of music until the place is right again, after a jump of 4 to 30 bars either way."""
    left = rng.randrange(8, len(bars) - 8)
    landed = min(len(bars) - 6, max(1, left + rng.choice((-1, 1)) * rng.randint(4, 30)))
    resumed = bars[left] + rng.choice((0, 3))
    later = resumed - bars[landed]
    played = [(t, message) for t, message in messages if t < bars[left] - 0.03]
    played += [(t + later, m) for t, m in messages if -0.03 <= t - bars[landed] < HEARD_AFTER]
    marks = [mark.at for mark in piece.marks]
    right = (
        event.t - resumed
        for event in follow(played, piece)[0]
        if type(event) is events.Position and event.t > resumed and event.confidence > 0.5
        if abs(event.at - np.interp(event.t - later, bars, marks)) < 1
    )
    return next(right, HEARD_AFTER)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds concerts/recitals/")
    folder, rng = parser.parse_args().data / "concerts" / "recitals", random.Random(0)
    labels = [label for label in read_set(folder / "labels.jsonl") if "rehearsal" in label]
    pieces = read_programme([folder / label["rehearsal"] for label in labels])
    rows, waits, false = [], [], 0
    for label, piece in zip(labels, pieces, strict=True):
        messages, bars = read_midi(folder / f"{label['id']}.mid"), label["downbeats"]
        (said, cost), (_, baseline) = follow(messages, piece), follow(messages)
        among_all = follow(messages, *pieces)[0]
        others, waiting = follow(messages, *[other for other in pieces if other is not piece])
        false += sum(type(event) is events.Marker for event in others)
        waits += [recovery(messages, piece, bars, rng) for _ in range(SPLICES)]
        rows.append(
            {
                "within 0.1 s": on_time(said, piece, bars, 0.1),
                "within 0.3 s": on_time(said, piece, bars, 0.3),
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
    print(
        f"after a jump: median {median(waits):.1f} s, {mean(w <= 3 for w in waits):.2f} within 3 s"
    )


if __name__ == "__main__":
    main()
