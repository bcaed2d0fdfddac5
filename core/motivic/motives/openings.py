"""Finds where forms may begin, for all of them at once, so that few need to be followed.

As in the miner, sets are integers. For live notes the set is of the steps of every form's opening;
for a scan of the past (Wilder, 5.5) it is of the places in memory.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from math import log2
from typing import TypeAlias

from motivic.descriptions.dimensions import contour, rhythm, staff_steps
from motivic.miner import Memory, places_of
from motivic.motives.likeness import TICK
from motivic.motives.sheaf import Form
from motivic.note import Item, Note

OPENING = 8
"""The most steps of a form that are looked at."""
ROW = OPENING + 1
PLAIN_BITS, ALTERED_BITS = 9.0, 16.0
"""A form is followed once this much has come plainly, or this much altered or out of tempo."""
STURDY_BITS = 13.0
"""A form that tells less than this cannot be known once it is altered."""

LENGTHS_TO_A_DOUBLING, LENGTH_TOLERANCE = 4, 2

Progress: TypeAlias = tuple[int, int, int, int, int, int]
"""The steps that a line has reached: plainly, plainly a note ago, in another tempo, and with a note
wrong, added or missing."""
NO_PROGRESS: Progress = 0, 0, 0, 0, 0, 0


def size(before: Note, note: Note) -> Item:
    if note.drum:
        return "pad", note.pitch
    return "diatonic_interval", staff_steps(note.pitch - before.pitch)


def timing(before: Note, note: Note) -> Item:
    return "rhythm", rhythm(before, note) or 0


def length(note: Note) -> int:
    return round(LENGTHS_TO_A_DOUBLING * log2(note.ioi + TICK))


def lively(form: Form) -> bool:
    """Whether the rhythm says enough for a form to be known by that and its contour."""
    notes = form.notes
    return not notes[0].drum and any(rhythm(a, b) for a, b in pairwise(notes[1:ROW]))


class Openings:
    def __init__(self, *, variants: bool) -> None:
        self._variants = variants
        self._forms: list[Form | None] = []
        self._sizes: defaultdict[Item, int] = defaultdict(int)
        self._pairs: defaultdict[Item, int] = defaultdict(int)
        """The sizes of two steps taken as one."""
        self._contours: defaultdict[int, int] = defaultdict(int)
        self._lengths: defaultdict[int, int] = defaultdict(int)
        self._firsts = self._plain_enough = self._altered_enough = 0

    def add(self, form: Form) -> None:
        if None not in self._forms:
            self._forms.append(None)
        slot = self._forms.index(None)
        self._forms[slot] = form
        self._toggle(form, slot)

    def remove(self, form: Form) -> None:
        slot = self._forms.index(form)
        self._forms[slot] = None
        self._toggle(form, slot)

    def advance(
        self, progress: Progress, notes: list[Note]
    ) -> tuple[Progress, list[tuple[Form, int]]]:
        """Take a line's latest note. Return the forms to follow, each with how many steps ago."""
        last, earlier, stretched, wrong, added, missing = progress
        before, note, firsts = notes[-2], notes[-1], self._firsts
        step = size(before, note)
        sized = fits = self._sizes[step]
        if not note.drum:
            fits |= self._contours[contour(before, note)]
        fits &= self._lengths[length(note)]
        due = last << 1 | firsts
        plain = due & fits
        stretched = (stretched << 1 | firsts) & sized
        wrong = wrong << 1 & fits
        added = added << 1 & fits
        missing = missing << 1 & fits | last << 2 & self._pairs[step]
        if len(notes) > 2:
            leap = size(notes[-3], note)
            wrong |= earlier << 2 & self._pairs[leap]  # it alters two steps, but not their sum
            added |= (earlier << 1 | firsts) & self._sizes[leap]
        enough = self._altered_enough
        aligned = plain & self._plain_enough | stretched & ~plain & enough
        rows = [(aligned, 1)]
        if self._variants:
            rows = [(aligned | wrong & enough, 1), (added & enough, 2), (missing & enough, 0)]
        found = []
        for hits, extra in rows:
            while hits:
                slot, steps = divmod(hits.bit_length() - 1, ROW)
                hits &= (1 << slot * ROW) - 1
                form = self._forms[slot]
                if form and (
                    form.bits[-1] >= STURDY_BITS
                    or form.sheaf.name
                    or plain >> slot * ROW + steps & 1
                ):
                    found.append((form, steps + extra))
        return (plain, last, stretched, wrong | due ^ plain, added, missing), found

    def _toggle(self, form: Form, slot: int) -> None:
        """Enter a form's steps in the sets or, the second time, take them out."""
        notes, first = form.notes[:ROW], 1 << slot * ROW
        shaped = self._variants and lively(form)
        for i, (a, b) in enumerate(pairwise(notes)):
            bit = first << i
            self._sizes[size(a, b)] ^= bit
            self._pairs[size(notes[i - 1], b)] ^= bit if i else 0
            self._contours[contour(a, b)] ^= bit if shaped else 0
            for near in range(length(b) - LENGTH_TOLERANCE, length(b) + LENGTH_TOLERANCE + 1):
                self._lengths[near] ^= bit
        steps = len(notes) - 1
        self._firsts ^= first
        self._plain_enough ^= first << min(steps, max(3, bisect_left(form.bits, PLAIN_BITS))) - 1
        self._altered_enough ^= first << min(steps, bisect_left(form.bits, ALTERED_BITS)) - 1


def scan(memory: Memory, form: Form, *, variants: bool) -> Iterator[int]:
    """The places in memory where the form's opening begins: plainly, then with a step altered."""
    notes = form.notes[:ROW]
    shaped, having = variants and lively(form), memory.having
    plain, altered = -1, 0
    for i, (a, b) in enumerate(pairwise(notes), 1):
        fits = having.get(size(a, b), 0)
        if shaped:
            in_time = having.get(timing(a, b), 0) if i > 1 else -1
            fits |= having.get(("contour", contour(a, b)), 0) & in_time
        plain, altered = plain & fits >> i, altered & fits >> i | plain
    yield from places_of(plain)
    if variants and form.bits[len(notes) - 1] >= STURDY_BITS:
        yield from places_of(altered & ~plain)
