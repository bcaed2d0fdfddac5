"""Phrase boundaries against labelled ones: F1 at the exact note, and calibration.

python -m tests.benchmarks.phrases SET.jsonl... [--human SEED] [--medley N]
"""

import argparse
import random
from collections import Counter
from pathlib import Path

from tests.benchmarks import corpus


def f1(pairs):
    """Micro F1 over (found, true) pairs of sets."""
    pairs = list(pairs)
    sizes = sum(len(found) + len(truth) for found, truth in pairs)
    return 2 * sum(len(found & truth) for found, truth in pairs) / max(sizes, 1)


def medley(pieces, rng):
    """One piece made of several, with a breath of up to two seconds between them."""
    notes, starts, now = [], [], 0.0
    for piece in pieces:
        shift = now - piece["notes"][0][0]
        starts += [len(notes) + i for i in sorted({0, *piece["phrase_starts"]})]
        notes += [[onset + shift, *rest] for onset, *rest in piece["notes"]]
        now = notes[-1][0] + notes[-1][1] + rng.uniform(0, 2)
    return {"id": pieces[0]["id"], "notes": notes, "phrase_starts": starts}


def score(pieces, human=None):
    """F1 of live phrases, of the summary's, and of segments alone. First notes are left out."""
    pairs = {"live": [], "revised": [], "segment": []}
    for piece in pieces:
        notes = piece["notes"]
        if human is not None:
            notes = corpus.perform(notes, f"{human}/{piece['id']}")
        first = {corpus.name(notes[0])}
        truth = {corpus.name(notes[i]) for i in piece["phrase_starts"]} - first
        said = corpus.analyse(notes)
        boundaries = [e for e in said if e.type == "boundary" and e.line == 0]
        found = {
            "live": {(e.onset, e.pitch) for e in boundaries if e.level == "phrase"},
            "revised": set(said[-1].boundaries),
            "segment": {(e.onset, e.pitch) for e in boundaries if e.level == "segment"},
        }
        for name, starts in found.items():
            pairs[name].append((starts - first, truth))
    return {name: f1(found) for name, found in pairs.items()}
