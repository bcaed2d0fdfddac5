"""An index of the openings of many models, searched for all of them at once.

Runs of notes are keyed by their steps, read backwards, and every ending of a key is entered too. So
the search walks back along a note's links only for as long as some run could still fit.

Say a model opens C E G. It is entered as "a third up, after a third up". When a B is played, the
search follows its links: a G before it fits so far, and an E before that completes the run.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from motivic.align.history import Heard
from motivic.align.model import EVEN, SIZES, Model, rhythm

FEWEST_RUN_NOTES = 3
MOST_RUN_NOTES = 9
DETOURS = 2
"""A search may take a note's second-best link twice, or its third-best once."""
RHYTHM_TOLERANCE = 1.2
"""A run is entered under each rhythm that it would have if a wait were off by this ratio."""
MOST_KEYS_PER_RUN = 4


class Coverage(NamedTuple):
    """How readily a model is found."""

    starts: range
    """The places from which runs are entered, so that a wrong note does not hide it."""
    information: float
    """Each run is as long as it must be to tell this much. More gives fewer false starts."""


class Openings[Owner]:
    def __init__(self) -> None:
        self._runs: dict[int, list[tuple[Owner, int]]] = {}
        """By key, whose run it is, and from which place."""
        self._endings: Counter[int] = Counter()
        """How many longer keys end in this way."""
        self._keys: dict[Owner, list[int]] = {}

    def add(self, owner: Owner, model: Model, coverage: Coverage) -> None:
        """Enter a model, in place of the owner's last."""
        self.remove(owner)
        self._keys[owner] = []
        for first in coverage.starts:
            stops = range(first + FEWEST_RUN_NOTES, min(len(model), first + MOST_RUN_NOTES) + 1)
            informative = [s for s in stops if model.information(first, s) >= coverage.information]
            for stop in informative[:1] or (stops[-1:] if first == 0 else ()):
                for key in _keys(model, first, stop):
                    self._keys[owner].append(key)
                    self._runs.setdefault(key, []).append((owner, first))
                    self._endings.update(_endings(key))

    def remove(self, owner: Owner) -> None:
        for key in self._keys.pop(owner, ()):
            if others := [run for run in self._runs.pop(key, ()) if run[0] is not owner]:
                self._runs[key] = others
            for ending in _endings(key):
                self._endings[ending] -= 1
                if not self._endings[ending]:
                    del self._endings[ending]

    def ending_on(self, heard: Heard) -> list[tuple[Owner, int, tuple[Heard, ...]]]:
        """Each run that this note completes: its owner, its first place, and the notes played."""
        found, runs, endings, drum = [], self._runs, self._endings, heard.note.drum
        waiting: list[tuple[int, tuple[Heard, ...], int]] = [(0, (heard,), DETOURS)]
        for ending, run, detours in waiting:
            note = run[0]
            later = run[1].onset - note.onset if ending else 0.0
            for link in note.links[: detours + 1]:
                size = 256 + note.pitch if drum else SIZES[note.pitch - link.pitch]
                timing = rhythm(note.onset - link.onset, later) if ending else EVEN
                key = ending << 11 | size << 2 | timing
                if key in runs:
                    longer = link, *run
                    found += [(owner, first, longer) for owner, first in runs[key]]
                if key in endings:
                    waiting.append((key, (link, *run), detours))
                detours -= 1
        return found


def _keys(model: Model, first: int, stop: int) -> list[int]:
    """A step takes 11 bits: 9 for its size or pad, and 2 for the rhythm of the step after it."""
    onsets, pitches, keys = model.onsets, model.pitches, [0]
    for k in reversed(range(first + 1, stop)):
        size = 256 + pitches[k] if model.drum else SIZES[pitches[k] - pitches[k - 1]]
        timings = {EVEN}
        if k + 1 < stop:
            wait, later = onsets[k] - onsets[k - 1], onsets[k + 1] - onsets[k]
            ratios = (
                (1 / RHYTHM_TOLERANCE, RHYTHM_TOLERANCE) if len(keys) < MOST_KEYS_PER_RUN else (1,)
            )
            timings = {rhythm(wait, later * ratio) for ratio in ratios}
        keys = [key << 11 | size << 2 | timing for key in keys for timing in timings]
    return keys


def _endings(key: int) -> Iterator[int]:
    while key := key >> 11:
        yield key
