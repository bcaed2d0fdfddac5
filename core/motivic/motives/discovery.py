"""Decides whether a candidate is a new motive: Wilder's test of dominance (5.5).

It is dominant if its returns are too many, or too close, to be chance, and if no known motive
accounts for them. It then takes the place of those that have only ever been heard within it.

Say a tune returns once after 400 strokes, with 14 nats of evidence. Some return was to be expected
among so many, which takes off log(400) = 6. The 8 that are left are enough for a theme.
"""

from collections import Counter
from collections.abc import Callable
from math import log

from motivic.align import Match, match_of, take_run
from motivic.motives.announcer import Announcer
from motivic.motives.candidate import Candidate
from motivic.motives.lesson import motive_of
from motivic.motives.library import Library
from motivic.motives.motive import LONGEST_THEME, Motive
from motivic.motives.novelty import novelty, own_evidence, parts
from motivic.motives.player import Ensemble
from motivic.motives.scan import scan
from motivic.motives.settings import MotiveSettings

SEARCHED_STROKES = 2048
"""About how many a return could have been found among."""

# The nats beyond chance that all the returns together must give.
THEME_DOMINANCE = 4.0
CELL_DOMINANCE = 10.0
"""More, since the miner tries many more candidates."""
LEAST_OWN_EVIDENCE = 5.0
"""What a motive that contains a known one must add to it."""
LEAST_WORTH = 1.2
LEAST_SIMILARITY = 0.7

# A motive this long is a section if this share of the notes around it returns with it.
SECTION_NOTES = 24
SECTION_LIKENESS = 0.65


class Discovery:
    def __init__(
        self,
        settings: MotiveSettings,
        ensemble: Ensemble,
        library: Library,
        announcer: Announcer,
        forget: Callable[[list[Motive], float, Motive | None], None],
    ) -> None:
        self._settings, self._ensemble, self._library = settings, ensemble, library
        self._announcer, self._forget = announcer, forget

    def consider(self, candidate: Candidate, t: float) -> None:
        first, *others, present = candidate.runs
        size, variants = len(first), self._settings.variants
        if size > LONGEST_THEME and not self._settings.sections:
            return
        if novelty(self._ensemble, candidate.runs, size) <= 0:
            return
        motive, matches = motive_of(first), list[Match]()
        for run in (present, first, *others):
            match = match_of(take_run(motive.model, 0, run, variants=variants))
            alike = match.similarity(size) >= LEAST_SIMILARITY
            if alike and not any(map(match.coincides, matches)):
                matches.append(match)
            elif run is present:
                return
        if own_evidence(self._ensemble, first, matches[0]) < min(
            LEAST_OWN_EVIDENCE, matches[0].evidence
        ):
            return
        if not candidate.complete:
            matches += scan(motive, matches, self._ensemble.players.values(), variants=variants)
        if returns := [match for match in matches if match.notes[0] is not first[0]]:
            chance = log(min(SEARCHED_STROKES, self._library.clock) / len(returns))
            surprise = sum(map(motive.evidence, returns)) / len(returns) - chance
            novel = min(
                len(returns), novelty(self._ensemble, [match.notes for match in matches], size)
            )
            needed = CELL_DOMINANCE if candidate.complete else THEME_DOMINANCE
            if len(matches) > 1 and novel > 0 and novel * surprise >= needed:
                self._admit(motive, sorted(matches[1:], key=lambda m: m.start), matches[0], t)

    def _admit(self, motive: Motive, earlier: list[Match], now: Match, t: float) -> None:
        # Variations are told against the first occurrence, so that must be a clear one.
        while len(earlier) > 1 and len(earlier[0].notes) < len(motive):
            del earlier[0]
        if len(earlier[0].notes) == len(motive):
            motive = motive_of(earlier[0].notes)
        for match in (*earlier, now):
            motive.add(match)
        if motive.worth < LEAST_WORTH:
            return
        if self._settings.sections and len(motive) >= SECTION_NOTES:
            motive.section = self._likeness(earlier[-1], now) >= SECTION_LIKENESS
        grown_from = parts(self._ensemble, motive, [*earlier, now])
        self._forget(self._library.surplus(grown_from), t, None)
        self._library.add(motive)
        self._announcer.discover(motive, earlier, now, t)
        self._forget(grown_from, t, motive)

    def _likeness(self, a: Match, b: Match) -> float:
        """The share of the pitches that sound against one match that do against the other."""
        first, second = (
            Counter(
                heard.pitch - (0 if heard.note.drum else match.notes[-1].pitch)
                for heard in set(self._ensemble.texture(match)).difference(match.notes)
            )
            for match in (a, b)
        )
        return 2 * (first & second).total() / (first.total() + second.total() or 1)
