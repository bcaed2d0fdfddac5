"""Finds where forms may begin, for all of them at once, so that few need to be followed.

As in the miner, sets are integers. For live notes the set is of the steps of every form's opening;
for a scan of the past (Wilder, 5.5) it is of the places in memory.
"""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise
from typing import TypeAlias

from motivic.descriptions.dimensions import RHYTHMS, contour, rhythm, staff_steps
from motivic.miner import Memory, places_of
from motivic.motives.sheaf import Form
from motivic.note import Item, Note

OPENING = 8
"""The most steps of a form that are looked at."""
ROW = OPENING + 1
PLAIN_BITS, ALTERED_BITS = 9.0, 16.0
"""A form is followed once this much of it has come plainly, or this much with one alteration."""
STURDY_BITS = 13.0
"""A form that tells less than this cannot be known once it is altered."""

Shape: TypeAlias = tuple[int, int | None]
Progress: TypeAlias = tuple[int, int, int, int, int]
"""The steps that a line has reached: plainly, plainly a note ago, and with a note wrong, added or
missing."""
NO_PROGRESS: Progress = 0, 0, 0, 0, 0


def size(before: Note, note: Note) -> Item:
    if note.drum:
        return "pad", note.pitch
    return "diatonic_interval", staff_steps(note.pitch - before.pitch)


def timing(before: Note, note: Note) -> Item:
    return "rhythm", rhythm(before, note) or 0


def lively(form: Form) -> bool:
    """Whether the rhythm says enough for a form to be known by that and its contour."""
    notes = form.notes
    return not notes[0].drum and any(rhythm(a, b) for a, b in pairwise(notes[1:ROW]))


class Openings:
    def __init__(self, *, variants: bool) -> None:
        self._variants = variants
        self._forms: list[Form | None] = []
        self._sizes: dict[Item, int] = {}
        self._pairs: dict[Item, int] = {}
        """The sizes of two steps taken as one."""
        self._shapes: dict[Shape, int] = {}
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
        last, earlier, wrong, added, missing = progress
        before, note, firsts = notes[-2], notes[-1], self._firsts
        step = size(before, note)
        fits = self._sizes.get(step, 0)
        if not note.drum:
            fits |= self._shapes.get((contour(before, note), rhythm(before, note)), 0)
        due = last << 1 | firsts
        plain = due & fits
        # One altered step shifts the rest; one wrong note alters two steps, but not their sum.
        wrong = wrong << 1 & fits | due ^ plain
        added = added << 1 & fits
        missing = missing << 1 & fits | last << 2 & self._pairs.get(step, 0)
        if len(notes) > 2:
            leap = size(notes[-3], note)
            wrong |= earlier << 2 & self._pairs.get(leap, 0)
            added |= (earlier << 1 | firsts) & self._sizes.get(leap, 0)
        found, enough = [], self._altered_enough
        for hits, extra in (
            (plain & self._plain_enough, 1),
            (added & enough, 2),
            (wrong & enough, 1),
            (missing & enough, 0),
        ):
            while hits:
                slot, steps = divmod(hits.bit_length() - 1, ROW)
                hits &= (1 << slot * ROW) - 1
                if (form := self._forms[slot]) and form.notes[0].drum == note.drum:
                    found.append((form, steps + extra))
        return (plain, last, wrong, added, missing), found

    def _toggle(self, form: Form, slot: int) -> None:
        """Enter a form's steps in the sets or, the second time, take them out."""
        notes, first = form.notes[:ROW], 1 << slot * ROW
        shaped = self._variants and lively(form)
        for i, (a, b) in enumerate(pairwise(notes)):
            bit, step = first << i, size(a, b)
            self._sizes[step] = self._sizes.get(step, 0) ^ bit
            if i:
                pair = size(notes[i - 1], b)
                self._pairs[pair] = self._pairs.get(pair, 0) ^ bit
            if shaped:
                for value in [rhythm(a, b)] if i else [None, *RHYTHMS]:
                    shape = contour(a, b), value
                    self._shapes[shape] = self._shapes.get(shape, 0) ^ bit
        steps = len(notes) - 1
        self._firsts ^= first
        self._plain_enough ^= first << min(steps, max(3, bisect_left(form.bits, PLAIN_BITS))) - 1
        if self._variants and form.bits[steps] >= STURDY_BITS:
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
