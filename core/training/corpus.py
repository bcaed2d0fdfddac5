"""Labelled pieces from a data folder, as written or as a person might play them.

A set is a JSON Lines file. Each piece has an `id`, labels, and `notes` as
[onset, length, pitch, velocity] with, optionally, a channel from 0 to 15.
"""

import json
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from motivic import Config
from motivic.events import ignore
from motivic.pipeline import Pipeline
from motivic.stage import Stage
from motivic_stream.midi.files import read_midi

type Piece = dict[str, Any]
type Row = Sequence[Any]
"""A note as a set holds it."""
type NoteName = tuple[float, int]


def read_set(path: Path | str) -> list[Piece]:
    with Path(path).open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def read_notes(path: Path) -> list[Row]:
    """A MIDI file's notes, each for as long as its key is down."""
    notes: list[Row] = []
    down: dict[tuple[int, int], list[float]] = {}
    for t, (status, *data) in read_midi(path):
        if status >> 4 in (8, 9):
            channel, (pitch, velocity) = status & 15, data
            if note := down.pop((channel, pitch), None):
                note[1] = t - note[0]
            if status >> 4 == 9 and velocity:
                notes.append(down.setdefault((channel, pitch), [t, 0.0, pitch, velocity, channel]))
    return notes


def perform(notes: Sequence[Row], seed: object) -> list[Row]:
    """The same notes in another key and tempo, with rubato and uneven timing, length and touch."""
    rng = random.Random(str(seed))
    moments = np.unique([0.0, *(n[0] for n in notes), max(n[0] + n[1] for n in notes)])
    pace, rubato, stretches = rng.uniform(0.75, 1.35), 0.0, []
    for _ in moments[1:]:
        rubato += rng.gauss(0, 0.022) - 0.06 * rubato
        stretches.append(pace * rng.lognormvariate(rubato, 0.045))
    clock = 0.5 + np.concatenate([[0], np.cumsum(np.diff(moments) * stretches)])
    starts = np.interp([n[0] for n in notes], moments, clock).tolist()
    ends = np.interp([n[0] + n[1] for n in notes], moments, clock).tolist()
    key, legato = rng.randint(-5, 5), rng.uniform(0.82, 0.95)
    return [
        [
            start + rng.triangular(-0.014, 0.014),
            (end - start) * (legato + rng.uniform(-0.13, 0.13)),
            note[2] + key,
            int(min(127, max(1, rng.gauss(note[3], 7)))),
            *note[4:],
        ]
        for note, start, end in zip(notes, starts, ends, strict=True)
    ]


def name(note: Row) -> NoteName:
    """How events name this note."""
    return round(note[0], 3), note[2]


def messages(notes: Iterable[Any]) -> list[tuple[float, tuple[int, int, int]]]:
    """(time, message) pairs in playing order, to the millisecond."""
    timed: list[list[Any]] = []
    sounding: dict[tuple[int, int], list[Any]] = {}
    for onset, length, pitch, velocity, *channel in sorted(notes):
        start, status = round(onset, 3), channel[0] if channel else 0
        if earlier := sounding.get((status, pitch)):
            earlier[0] = min(earlier[0], start)
        release = [round(start + max(length, 0.001), 3), (0x80 + status, pitch, 0)]
        sounding[status, pitch] = release
        timed += [[start, (0x90 + status, pitch, velocity)], release]
    return [(t, message) for t, message in sorted(timed)]


def play(notes: Iterable[Row], stages: Sequence[Stage], config: Config) -> Pipeline:
    """Play the notes to these stages alone. The timers after the last message are left to run."""
    pipeline = Pipeline(config, stages, ignore, Counter())
    for t, message in messages(notes):
        pipeline.feed(message, t)
    return pipeline


def medley(pieces: Sequence[Piece], rng: random.Random) -> Piece:
    """One piece made of several, with a breath of up to two seconds between them."""
    notes: list[Row] = []
    starts, now = [], 0.0
    for piece in pieces:
        shift = now - piece["notes"][0][0]
        starts += [len(notes) + i for i in sorted({0, *piece["phrase_starts"]})]
        notes += [[onset + shift, *rest] for onset, *rest in piece["notes"]]
        now = notes[-1][0] + notes[-1][1] + rng.uniform(0, 2)
    return {"id": pieces[0]["id"], "notes": notes, "phrase_starts": starts}


def f1[T](pairs: Iterable[tuple[set[T], set[T]]]) -> float:
    """Micro F1 over (found, true) pairs of sets."""
    pairs = list(pairs)
    sizes = sum(len(found) + len(truth) for found, truth in pairs)
    return 2 * sum(len(found & truth) for found, truth in pairs) / max(sizes, 1)
