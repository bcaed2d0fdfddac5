"""Decides what a candidate is: a known motive, a variant of one, a new one, or nothing.

This is Wilder's test of dominance (5.5). The past is scanned for the candidate and its variants,
and it is kept if those are too many to be chance and well enough placed to be salient.
"""

from itertools import islice, pairwise
from math import e, log2

from motivic.miner import Memory
from motivic.motives.announcer import Announcer
from motivic.motives.candidates import Candidate
from motivic.motives.likeness import DIATONIC
from motivic.motives.openings import OPENING, scan, size, timing
from motivic.motives.sections import CHORD, MOST_CHORDS_BACK, Texture
from motivic.motives.sheaf import LONG, MOST_NOTES, Form, Match, Sheaf, salience_of
from motivic.motives.sheaves import Sheaves
from motivic.motives.tracker import Tracker
from motivic.note import Note

SAME_SHORT, SAME_LONG, SAME_SECTION = 0.8, 0.9, 0.85
"""The overlap at which two spans are one occurrence."""
SECTION_NOTES, SECTION_LIKENESS = 12, 0.65
"""A section has at least this many notes in its line, and this share of the others in common."""
MOST_SCANNED = 16
VARIANT_BITS, EXCESS_BITS = 12.0, 12.0
"""How far beyond chance its close returns, or else the number of its plain ones, must be."""
TOLERANCE_BITS = 6.0
"""What a return's evidence is marked down by, since there are many ways to be a variant."""
LEAST_SALIENCE = 0.04


def overlap(a: tuple[float, float], b: tuple[float, float]) -> float:
    """The share that two spans have in common."""
    return 2 * (min(a[1], b[1]) - max(a[0], b[0])) / (a[1] - a[0] + b[1] - b[0] or 1)


class Discovery:
    def __init__(
        self,
        memory: Memory,
        texture: Texture,
        sheaves: Sheaves,
        announcer: Announcer,
        *,
        variants: bool,
    ) -> None:
        self._memory, self._texture, self._sheaves = memory, texture, sheaves
        self._announcer, self._variants = announcer, variants

    def consider(self, candidate: Candidate, tracker: Tracker, t: float) -> None:
        notes, model = self._from_true_starts(candidate)
        same = SAME_LONG if len(notes) > LONG else SAME_SHORT
        span = notes[0].index, notes[-1].index + 1
        for other in tracker.spans():
            if other[1] > span[0] and overlap(span, other) >= same:
                return
        sheaf = Sheaf(model)
        (form,) = sheaf.forms
        if len(model) > LONG:  # a passage, which was followed as it came
            present: Match | None = Match(notes, 1.0, form.bits[-1])
        else:
            present = form.match_from(notes, variants=self._variants)
        if present is None:
            return
        if known := self._sheaf_of(model, same):
            if self._beyond_chance(present):
                self._join(known, present, tracker, t)
            return
        sheaf.section = (
            len(notes) >= SECTION_NOTES and self._texture.likeness(notes, model) >= SECTION_LIKENESS
        )
        if not (sheaf.section and self._told_in_another_line(notes)):
            self._test_dominance(sheaf, present, tracker, t)

    def _from_true_starts(self, candidate: Candidate) -> Candidate:
        if not LONG < len(candidate.earlier) <= MOST_NOTES - MOST_CHORDS_BACK:
            return candidate
        notes, earlier = (
            [n for n in self._memory.near(run[0], -MOST_CHORDS_BACK, 0) if n.onset > start - CHORD]
            + run
            for run, start in zip(candidate, self._texture.true_starts(*candidate), strict=True)
        )
        return Candidate(notes, earlier)

    def _test_dominance(self, sheaf: Sheaf, present: Match, tracker: Tracker, t: float) -> None:
        returns, excess = self._plain_returns(present.notes)
        frequent = excess >= EXCESS_BITS
        if not (frequent or self._beyond_chance(present)):
            return
        (form,) = sheaf.forms
        model = Match(list(form.notes), 1.0, present.bits)
        self._count(sheaf, [model, present])
        # A scan is the dearest step, so it is spared where its likely outcome would go untold.
        hope = salience_of(sheaf.worth * (1 + returns * (present.notes[0].line == 0)))
        if hope < max(LEAST_SALIENCE, self._announcer.needed(t)):
            return
        others = self._scan(form, model, present)
        earlier = sorted([model, *others], key=lambda match: match.notes[0].onset)
        if not frequent and sum(map(self._beyond_chance, earlier)) < VARIANT_BITS:
            return
        sheaf.first = next(match.notes for match in earlier if match.similarity >= DIATONIC)
        self._count(sheaf, others)
        if sheaf.salience < LEAST_SALIENCE:
            return
        if known := self._sheaf_like(model.notes):
            self._join(known, present, tracker, t)
        elif self._announcer.admits(sheaf, t):
            self._sheaves.make_room(t)
            self._sheaves.add(sheaf)
            for match in earlier:
                self._sheaves.mark(sheaf, match.notes)
            tracker.cover(sheaf, present.notes)
            self._announcer.say("discovered", sheaf, present.notes, t, earlier=earlier)

    def _count(self, sheaf: Sheaf, matches: list[Match]) -> None:
        for match in matches:
            sheaf.add(match)
            following = self._memory.near(match.notes[-1], 1, 2)
            sheaf.add_ending(following[0].cut if following else 0.5)

    def _join(self, known: Sheaf, present: Match, tracker: Tracker, t: float) -> None:
        doubled = abs(known.ended - present.notes[-1].onset) < CHORD
        if self._variants and not doubled and tracker.is_new(known, present.notes[0]):
            self._sheaves.add_form(known, present.notes)
            tracker.complete(known, present, t)

    def _sheaf_like(self, notes: list[Note]) -> Sheaf | None:
        """The known motive that these notes would pass for, and so would be cued together with."""
        for known in self._sheaves.by_id.values():
            first = known.forms[0]
            alike = abs(len(first.notes) - len(notes)) <= len(notes) // 5
            if alike and first.notes[0].drum == notes[0].drum:
                match = first.match_from(notes, variants=self._variants)
                if match and match.similarity >= DIATONIC:
                    return known
        return None

    def _beyond_chance(self, match: Match) -> float:
        return max(0.0, match.bits - log2(self._memory.size) - TOLERANCE_BITS)

    def _sheaf_of(self, notes: list[Note], same: float) -> Sheaf | None:
        """The known motive that these notes are, near enough, an occurrence of."""
        span, reach = (notes[0].index, notes[-1].index + 1), min(8, 1 + len(notes) // 4)
        for note in self._memory.near(notes[0], -reach, reach + 1):
            for id, length in note.opens:
                known = self._sheaves.by_id.get(id)
                if known and overlap(span, (note.index, note.index + length)) >= same:
                    return known
        return None

    def _told_in_another_line(self, notes: list[Note]) -> bool:
        span = notes[0].onset, notes[-1].onset
        for other in self._sheaves.by_id.values():
            if other.section and other.began < span[1]:
                end = max(other.ended, other.began + other.first[-1].onset - other.first[0].onset)
                if end > span[0] and overlap(span, (other.began, end)) >= SAME_SECTION:
                    return True
        return False

    def _scan(self, form: Form, model: Match, present: Match) -> list[Match]:
        """The form's other occurrences before the present one."""
        found = [present, model]
        length = len(form.notes)
        for place in islice(scan(self._memory, form, variants=self._variants), MOST_SCANNED):
            notes, i = self._memory.locate(place)
            if not 0 <= i < len(notes) - 1 or notes[i].onset >= present.notes[0].onset:
                continue
            if not any(clashes(notes[i], length, match) for match in found) and (
                match := form.match_from(notes[i : i + 2 * length], variants=self._variants)
            ):
                found.append(match)
        return found[2:]

    def _plain_returns(self, notes: list[Note]) -> tuple[int, float]:
        """How many there are, and how unlikely so many are, in bits, if steps fell at random.

        This is what finds a cell, whose single returns tell too little.
        """
        memory = self._memory
        places, expected = -1, float(memory.size)
        for i, (a, b) in enumerate(pairwise(notes[: OPENING + 1])):
            having = memory.matching((size(a, b), timing(a, b)) if i else (size(a, b),))
            places &= having >> i
            expected *= having.bit_count() / memory.size
        count = places.bit_count() - 1
        if not 0 < expected < count:
            return max(0, count), 0.0
        return count, count * log2(count / expected) - (count - expected) * log2(e)  # Poisson


def clashes(start: Note, length: int, match: Match) -> bool:
    """Whether an occurrence from this note would overlap the match, or merely double it."""
    first, last = match.notes[0], match.notes[-1]
    if start.line != first.line or start.channel != first.channel:
        return abs(start.onset - first.onset) < CHORD
    return first.index - length + 1 < start.index < last.index
