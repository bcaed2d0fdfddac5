"""Follows a model through a player's strokes: the variation matrix (Wilder, 5.1), kept to a beam.

Each stroke extends the few best cells, which also stay as they are, since a better note for the
same place may be yet to come. So a stroke costs the same however long the model is.

Say the model is C E G C, a second apart, and D F# has been played. The alignment then holds one
window for an A, from about 0.5 s to 2 s on, and one for the D after it, in case the A is left out.
Any other note passes by at no cost. If both windows close empty, the alignment is over.
"""

from collections.abc import Sequence
from itertools import pairwise
from math import inf

from motivic.align.history import Heard, History
from motivic.align.match import Match
from motivic.align.model import Model
from motivic.align.steps import (
    EVIDENCE,
    JITTER_SECONDS,
    MISSING,
    NEAR,
    TINY_SECONDS,
    Cell,
    Penalty,
    step,
)

# A note is looked for between these shares of its due wait.
EARLIEST_SHARE = 0.5
LATEST_SHARE = 2.0
MOST_MISSING = 2
"""Notes in a row."""

# The beam. Margins are in nats of evidence.
BEAM_CELLS = 3
BEAM_MARGIN = 4.0
MOST_BELOW_PEAK = 8.0
PROGRESS_BONUS = 1.5
"""Where a whole model is sought, what it is worth to come one place further."""
NEW_TEMPO = Penalty(1.0, 0.4)
"""A fermata, or a sudden change of tempo."""

type Window = tuple[float, float, Cell, int, int]
"""When it opens and closes, and the cell that a note would take on to this place and pitch. It is a
plain tuple for speed, and is only ever unpacked by name."""


class Alignment:
    """Runs forwards or, with a `direction` of -1, backwards in both the model and the music.

    It seeks either the `whole` of a model, or just as much of it as agrees.
    """

    def __init__(
        self,
        model: Model,
        cell: Cell,
        stop: int | None = None,
        *,
        variants: bool,
        whole: bool,
        direction: int = 1,
    ) -> None:
        self.model, self.stop = model, len(model) if stop is None else stop
        """`stop` is the first place that is not to be reached."""
        self.best = self.latest = cell
        self.deadline = inf
        """When no note can extend it any longer. Backwards, times are negated."""
        self._variants, self._whole, self._direction = variants, whole, direction
        self._backwards: Cell | None = None
        """The earliest cell that `look_back` has found."""
        self._windows: list[Window] = []
        self._first_window = self._floor = 0.0
        self._expect([cell])

    @property
    def evidence(self) -> float:
        return self.best.evidence + (self._backwards.evidence if self._backwards else 0.0)

    @property
    def start(self) -> float:
        """When the model began, or would have."""
        cell = self._backwards or _path(self.best)[-1]
        return cell.heard.onset - (self.model.onsets[cell.place] - self.model.onsets[0]) * cell.pace

    def has(self, place: int, heard: Heard) -> bool:
        """Whether it has just taken this note for this place."""
        return any(cell.heard is heard and cell.place == place for cell in self._cells)

    def expects(self, pitch: int) -> bool:
        """Whether this is the very pitch that comes next, and all has gone well so far."""
        cell = self.latest
        on_course = cell is self.best and cell.place + 1 < self.stop
        return on_course and self.model.pitches[cell.place + 1] + cell.key == pitch

    def due(self, place: int) -> float:
        """When a later place should be played."""
        cell, onsets = self.latest, self.model.onsets
        return cell.heard.onset + (onsets[place] - onsets[cell.place]) * cell.pace

    def latest_cue_time(self, seconds: float) -> float:
        """Just under so many seconds after the best note; never, if the next is due later."""
        best, onsets = self.best, self.model.onsets
        following = min(best.place + 1, len(onsets) - 1)
        wait = (onsets[following] - onsets[best.place]) * best.pace
        return best.heard.onset + seconds - 0.1 if 1.2 * wait < seconds else inf

    def hear(self, stroke: Sequence[Heard]) -> bool:
        """Take the next stroke, and say whether one of its notes fitted."""
        now = stroke[0].onset * self._direction
        if now < self._first_window:
            return False
        found: dict[int, Cell] = {}
        for opens, closes, cell, place, pitch in self._windows:
            if opens <= now < closes:
                for heard in stroke:
                    if heard.pitch - pitch in NEAR:
                        least = found[place].evidence if place in found else self._floor
                        if new := step(self.model, cell, place, heard, least, self._variants):
                            found[place] = new
        if not found:
            return False
        self.latest = latest = max(found.values(), key=EVIDENCE)
        further = (latest.place - self.best.place) * self._direction
        if latest.evidence + PROGRESS_BONUS * self._whole * further > self.best.evidence:
            self.best = latest
        waiting = {cell: None for _, closes, cell, _, _ in self._windows if now < closes}
        cells = [*found.values(), *waiting]
        cells.sort(key=EVIDENCE, reverse=True)
        least = cells[0].evidence - BEAM_MARGIN
        self._expect(
            [latest, *[c for c in cells[:BEAM_CELLS] if c.evidence > least and c is not latest]]
        )
        return True

    def follow(self, history: History) -> None:
        """Go on through strokes that have been played already."""
        number = self.latest.heard.stroke + self._direction
        while stroke := history.strokes.get(number):
            if stroke[0].onset * self._direction >= self.deadline:
                break
            self.hear(stroke)
            number += self._direction

    def look_back(self, history: History, first: int = 0) -> None:
        """Find the notes before the run that it began with, as far back as place `first`. Once."""
        cell, first = None if self._backwards else _path(self.best)[-1], max(0, first)
        while cell:
            back = Alignment(
                self.model,
                cell,
                first - 1,
                variants=self._variants,
                whole=self._whole,
                direction=-1,
            )
            back.follow(history)
            self._backwards = back.best
            short = self._whole and back.best.place > first
            cell = _across_a_break(self.model, back.best) if short else None

    def match(self, end: Cell | None = None) -> Match:
        """The notes up to this cell, or else the best."""
        return match_of(end or self.best, self._backwards)

    def _expect(self, cells: list[Cell]) -> None:
        """Work out which notes would extend these cells, and when."""
        direction, onsets, pitches, stop = (
            self._direction,
            self.model.onsets,
            self.model.pitches,
            self.stop,
        )
        # Forwards, it must first earn the evidence that it spends on errors.
        self._floor = floor = max(
            self.best.evidence - MOST_BELOW_PEAK, 0.0 if direction > 0 else -inf
        )
        self._cells = cells
        self._windows = windows = []
        first_window, deadline = inf, -inf
        for cell in cells:
            place, then = cell.place, cell.heard.onset * direction - JITTER_SECONDS
            pace, origin = cell.played / cell.written * direction, onsets[place]
            may_skip = self._variants and (cell is cells[0] or cell is self.best)
            missing = (cell.evidence - floor) // MISSING.evidence if may_skip else 0
            for _ in range(1 + int(min(missing, MOST_MISSING))):
                place += direction
                if (stop - place) * direction <= 0:
                    break
                due = (onsets[place] - origin) * pace + JITTER_SECONDS
                opens, closes = then + due * EARLIEST_SHARE, then + due * LATEST_SHARE
                windows.append((opens, closes, cell, place, pitches[place] + cell.key))
                if opens < first_window:
                    first_window = opens
                if closes > deadline:
                    deadline = closes
        self._first_window, self.deadline = first_window, deadline


def match_of(end: Cell, start: Cell | None = None) -> Match:
    """The notes that led to a cell, after those that were found backwards as far as `start`."""
    before, after = _path(start), _path(end)[::-1]
    cells = before[:-1] + after
    steps = [*pairwise(before), *[(b, a) for a, b in pairwise(after)]]
    return Match(
        [cell.place for cell in cells],
        [cell.heard for cell in cells],
        [0.0, *[a.evidence - b.evidence for a, b in steps]],
        [0.0, *[a.errors - b.errors for a, b in steps]],
    )


def _path(cell: Cell | None) -> list[Cell]:
    cells = []
    while cell:
        cells.append(cell)
        cell = cell.previous
    return cells


def _across_a_break(model: Model, cell: Cell) -> Cell | None:
    """The place before, if its very note leads to this one in one voice, however long ago."""
    place = cell.place - 1
    for heard in cell.heard.links:
        if heard.pitch == model.pitches[place] + cell.shift:
            evidence, errors = cell.evidence - NEW_TEMPO.evidence, cell.errors + NEW_TEMPO.errors
            played = cell.heard.onset - heard.onset + TINY_SECONDS
            written = model.onsets[cell.place] - model.onsets[place] + TINY_SECONDS
            return Cell(place, heard, evidence, errors, cell.shift, cell.key, played, written, cell)
    return None
