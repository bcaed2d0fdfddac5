"""Finds where forms may begin, for all of them at once, so that few need to be followed.

As in the miner, sets are integers. For live notes the set is of the steps of every form's opening;
for a scan of the past (Wilder, 5.5) it is of the places in memory.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TypeAlias

from motivic.descriptions.dimensions import contour, rhythm, staff_steps
from motivic.miner import Memory, places_of
from motivic.motives.sheaf import Form
from motivic.note import Item, Note
from motivic.tune import P

OPENING = 8
"""The most steps of a form that are looked at."""
ROW = OPENING + 1
Shape: TypeAlias = tuple[int, int | None]
Progress: TypeAlias = tuple[int, int, int, int, int, int]
"""The steps that a line has reached: exactly, exactly one and two notes ago, and with a note wrong,
added or missing."""
NO_PROGRESS: Progress = 0, 0, 0, 0, 0, 0


def size(before: Note, note: Note) -> Item:
    if note.drum:
        return "pad", note.pitch
    return "diatonic_interval", staff_steps(note.pitch - before.pitch)


def lively(notes: Sequence[Note]) -> bool:
    """Whether the rhythm says enough for a form to be known by that and its contour."""
    return not notes[0].drum and any(rhythm(a, b) for a, b in pairwise(notes[1:]))


class Openings:
    def __init__(self, *, variants: bool) -> None:
        self._variants = variants
        self._forms: list[Form | None] = []
        self._sizes: dict[Item, int] = {}
        self._pairs: dict[Item, int] = {}
        """The sizes of two steps taken as one."""
        self._shapes: dict[Shape, int] = {}
        self._firsts = self._checks = self._late_checks = 0

    def add(self, form: Form) -> None:
        if None not in self._forms:
            self._forms.append(None)
        slot = self._forms.index(None)
        self._forms[slot] = form
        notes, first = form.notes[:ROW], 1 << slot * ROW
        shaped = self._variants and lively(notes)
        for i, (a, b) in enumerate(pairwise(notes)):
            bit = first << i
            self._sizes[size(a, b)] = self._sizes.get(size(a, b), 0) | bit
            if i:
                pair = size(notes[i - 1], b)
                self._pairs[pair] = self._pairs.get(pair, 0) | bit
            if shaped:
                for timing in [rhythm(a, b)] if i else [None, -2, -1, 0, 1, 2]:
                    shape = contour(a, b), timing
                    self._shapes[shape] = self._shapes.get(shape, 0) | bit
        last = len(notes) - 1
        self._firsts |= first
        self._checks |= first << min(last, max(3, bisect_left(form.bits, P.check))) - 1
        if self._variants and form.bits[last] >= P.late:
            self._late_checks |= first << min(last, bisect_left(form.bits, P.late + 3)) - 1

    def remove(self, form: Form) -> None:
        slot = self._forms.index(form)
        self._forms[slot] = None
        others = ~((1 << ROW) - 1 << slot * ROW)
        self._sizes = {key: new for key, old in self._sizes.items() if (new := old & others)}
        self._pairs = {key: new for key, old in self._pairs.items() if (new := old & others)}
        self._shapes = {key: new for key, old in self._shapes.items() if (new := old & others)}
        self._firsts &= others
        self._checks &= others
        self._late_checks &= others

    def advance(
        self, progress: Progress, notes: list[Note]
    ) -> tuple[Progress, list[tuple[Form, int]]]:
        """Take a line's latest note. Return the forms to follow, each with how many steps ago."""
        last, earlier, _, wrong, added, missing = progress
        before, note, firsts = notes[-2], notes[-1], self._firsts
        step = size(before, note)
        fits = self._sizes.get(step, 0)
        fits |= self._shapes.get((contour(before, note), rhythm(before, note)), 0)
        exact = (last << 1 | firsts) & fits
        wrong, added, missing = wrong << 1 & fits, added << 1 & fits, missing << 1 & fits
        # One altered step shifts the rest; one wrong note alters two steps, but not their sum.
        wrong |= (last << 1 | firsts) & ~exact
        missing |= last << 2 & self._pairs.get(step, 0)
        if len(notes) > 2:
            leap = size(notes[-3], note)
            wrong |= earlier << 2 & self._pairs.get(leap, 0)
            added |= (earlier << 1 | firsts) & self._sizes.get(leap, 0)
        found = []
        late = self._late_checks
        for hits, extra in (
            (exact & self._checks, 1),
            (added & late, 2),
            (wrong & late, 1),
            (missing & late, 0),
        ):
            while hits:
                slot, steps = divmod(hits.bit_length() - 1, ROW)
                hits &= (1 << slot * ROW) - 1
                if form := self._forms[slot]:
                    found.append((form, steps + extra))
        return (exact, last, 0, wrong, added, missing), found


def scan(memory: Memory, form: Form, *, variants: bool) -> Iterator[int]:
    """The places in memory where the form's opening begins, with at most one step altered."""
    notes = form.notes[:ROW]
    shaped, having = variants and lively(notes), memory.having
    exact, wrong = -1, 0
    for i, (a, b) in enumerate(pairwise(notes), 1):
        fits = having.get(size(a, b), 0)
        if shaped:
            timing = having.get(("rhythm", rhythm(a, b) or 0), 0) if i > 1 else -1
            fits |= having.get(("contour", contour(a, b)), 0) & timing
        exact, wrong = exact & fits >> i, wrong & fits >> i | exact
    loose = variants and form.bits[len(notes) - 1] >= P.late
    return places_of(wrong if loose else exact)
