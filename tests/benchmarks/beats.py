"""Scores `beat` events against labelled beats, or against a MIDI file's own tempo map."""

from statistics import mean

import mido
import numpy as np
from mir_eval.onset import f_measure

from tests.benchmarks.corpus import analyse_file, read_set

NEAR = 0.07
ENSEMBLES = {"drums": "groove_*.mid", "bands": "openmsx_*.mid"}


def judge(said, beats, downbeats):
    """The beat counts at its best level: as labelled, in halves or thirds, or in twos or threes."""
    said = [event for event in said if event.type == "beat"]
    places = np.arange(len(beats))
    levels = [np.interp(np.arange(0, places[-1], 1 / n), places, beats) for n in (2, 3)]
    levels += [np.array(beats[first::n]) for n in (2, 3) for first in range(n)]
    labelled, *others = (_f1(said, level) for level in (beats, *levels))
    figures = {"f1": max(labelled, *others), "labelled level": float(labelled >= max(others))}
    if downbeats:
        figures["downbeats"] = _f1([event for event in said if event.number == 1], downbeats)
    return figures


def _f1(said, times):
    return f_measure(np.array(times), np.array([e.t for e in said]), NEAR)[0] if said else 0.0


def tempo_map(path):
    """The times of a file's crotchets, and of its bars if they are of four."""
    file = mido.MidiFile(path, clip=True)
    ticks = np.cumsum([0, *(message.time for message in mido.merge_tracks(file.tracks))])
    seconds = np.cumsum([0, *(message.time for message in file)])
    beats = np.interp(np.arange(0, ticks[-1], file.ticks_per_beat), ticks, seconds).tolist()
    return beats, beats[::4]


def means(rows):
    return {name: mean(row[name] for row in rows) for name in rows[0]}


def score(folder):
    """Means over pieces. A folder named in `ENSEMBLES` stands for those files of `ensembles/`."""
    if folder.name in ENSEMBLES:
        paths = sorted((folder.parents[1] / "ensembles").glob(ENSEMBLES[folder.name]))
        return means([judge(analyse_file(path), *tempo_map(path)) for path in paths])
    return means(
        [
            judge(analyse_file(folder / f"{p['id']}.mid"), p["beats"], p.get("downbeats"))
            for p in read_set(folder / "labels.jsonl")
        ]
    )
