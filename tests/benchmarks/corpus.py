"""Labelled pieces from a data folder, played to the analyzer as written or as a person might.

A set is a JSON Lines file. Each piece has an `id`, labels, and `notes` as
[onset, length, pitch, velocity] with, optionally, a channel from 0 to 15.
"""

import json
import random
from pathlib import Path

import numpy as np

from motivic import Analyzer, Collector
from motivic_stream.midi.files import read_midi


def read_set(path):
    with Path(path).open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def read_notes(path):
    """A MIDI file's notes, each for as long as its key is down."""
    notes, down = [], {}
    for t, (status, *data) in read_midi(path):
        if status >> 4 in (8, 9):
            channel, (pitch, velocity) = status & 15, data
            if note := down.pop((channel, pitch), None):
                note[1] = t - note[0]
            if status >> 4 == 9 and velocity:
                notes.append(down.setdefault((channel, pitch), [t, 0.0, pitch, velocity, channel]))
    return notes


def perform(notes, seed):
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


def name(note):
    """How events name this note."""
    return round(note[0], 3), note[2]


def messages(notes):
    """(time, message) pairs in playing order, to the millisecond."""
    timed, sounding = [], {}
    for onset, length, pitch, velocity, *channel in sorted(notes):
        start, status = round(onset, 3), channel[0] if channel else 0
        if earlier := sounding.get((status, pitch)):
            earlier[0] = min(earlier[0], start)
        release = [round(start + max(length, 0.001), 3), (0x80 + status, pitch, 0)]
        sounding[status, pitch] = release
        timed += [[start, (0x90 + status, pitch, velocity)], release]
    return [(t, message) for t, message in sorted(timed)]


def analyse(notes, config=None):
    """Every event of one piece."""
    return _events(messages(notes), config)


def analyse_file(path):
    return _events(read_midi(path), None)


def _events(timed, config):
    analyzer = Analyzer(config, collector=Collector())
    said = [event for t, message in timed for event in analyzer.feed(message, t)]
    return said + analyzer.finish()
