"""Follows a model through a player's strokes: the variation matrix (Wilder, 5.1), kept to a beam.

Each stroke extends the few best cells, which also stay as they are, since a better note for the
same place may be yet to come. So a stroke costs the same however long the model is.
"""

from collections.abc import Sequence
from itertools import pairwise
from math import inf

from motivic.align.history import Heard, History
from motivic.align.match import Match
from motivic.align.model import Model
from motivic.align.steps import EVIDENCE, JITTER, MISSING, NEAR, TICK, Cell, step

EARLIEST, LATEST = 0.5, 2.0
"""The shares of its due wait between which a note is looked for."""
MOST_MISSING = 2
BEAM, BEAM_WIDTH = 3, 4.0
"""The cells kept, and how much less evidence than the best of them they may have."""
PATIENCE = 8.0
"""How far the evidence may fall below its peak."""
REACH = 1.5
"""Where a whole model is sought, the evidence that is given up to come one place further."""
NEW_TEMPO = 1.0, 0.4
"""What a fermata or a sudden change of tempo costs, in evidence and in errors."""


type Window = tuple[float, float, Cell, int, int]
"""From when and until when a cell would be taken on to a place, by a note near a pitch."""


class Alignment:
    """Runs forwards or, with a `way` of -1, backwards in both the model and the music.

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
        way: int = 1,
    ) -> None:
        self.model, self.stop = model, len(model) if stop is None else stop
        """`stop` is the first place that is not to be reached."""
        self.best = self.latest = cell
        self.deadline = inf
        """When no note can extend it any longer. Backwards, times are negated."""
        self._variants, self._whole, self._way = variants, whole, way
        self._lead: Cell | None = None
        self._windows: list[Window] = []
        self._wake = self._floor = 0.0
        self._expect([cell])

    @property
    def evidence(self) -> float:
        return self.best.evidence + (self._lead.evidence if self._lead else 0.0)

    @property
    def start(self) -> float:
        """When the model began, or would have."""
        cell = self._lead or _path(self.best)[-1]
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

    def last_call(self, seconds: float) -> float:
        """Just within so long of the best note, unless the next is not even due by then."""
        best, onsets = self.best, self.model.onsets
        following = min(best.place + 1, len(onsets) - 1)
        wait = (onsets[following] - onsets[best.place]) * best.pace
        return best.heard.onset + seconds - 0.1 if 1.2 * wait < seconds else inf

    def hear(self, stroke: Sequence[Heard]) -> bool:
        """Take the next stroke, and say whether one of its notes fitted."""
        now = stroke[0].onset * self._way
        if now < self._wake:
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
        further = (latest.place - self.best.place) * self._way
        if latest.evidence + REACH * self._whole * further > self.best.evidence:
            self.best = latest
        waiting = {cell: None for _, closes, cell, _, _ in self._windows if now < closes}
        cells = [*found.values(), *waiting]
        cells.sort(key=EVIDENCE, reverse=True)
        least = cells[0].evidence - BEAM_WIDTH
        self._expect([latest, *[c for c in cells[:BEAM] if c.evidence > least and c is not latest]])
        return True

    def follow(self, history: History) -> None:
        """Go on through strokes that have been played already."""
        number = self.latest.heard.stroke + self._way
        while (stroke := history.strokes.get(number)) and stroke[
            0
        ].onset * self._way < self.deadline:
            self.hear(stroke)
            number += self._way

    def look_back(self, history: History, first: int = 0) -> None:
        """Find the notes before the run that it began with, as far back as place `first`. Once."""
        cell, first = None if self._lead else _path(self.best)[-1], max(0, first)
        while cell:
            back = Alignment(
                self.model, cell, first - 1, variants=self._variants, whole=self._whole, way=-1
            )
            back.follow(history)
            self._lead = back.best
            short = self._whole and back.best.place > first
            cell = _across_a_break(self.model, back.best) if short else None

    def match(self, end: Cell | None = None) -> Match:
        """The notes up to this cell, or else the best."""
        before, after = _path(self._lead), _path(end or self.best)[::-1]
        cells = before[:-1] + after
        steps = [*pairwise(before), *[(b, a) for a, b in pairwise(after)]]
        return Match(
            [cell.place for cell in cells],
            [cell.heard for cell in cells],
            [0.0, *[a.evidence - b.evidence for a, b in steps]],
            [0.0, *[a.errors - b.errors for a, b in steps]],
        )

    def _expect(self, cells: list[Cell]) -> None:
        """Work out which notes would extend these cells, and when."""
        way, onsets, pitches, stop = self._way, self.model.onsets, self.model.pitches, self.stop
        # Forwards, it must first earn the evidence that it spends on errors.
        self._floor = floor = max(self.best.evidence - PATIENCE, 0.0 if way > 0 else -inf)
        self._cells = cells
        self._windows = windows = []
        wake, deadline = inf, -inf
        for cell in cells:
            place, then = cell.place, cell.heard.onset * way - JITTER
            pace, origin = cell.played / cell.written * way, onsets[place]
            may_skip = self._variants and (cell is cells[0] or cell is self.best)
            missing = (cell.evidence - floor) // MISSING[0] if may_skip else 0
            for _ in range(1 + int(min(missing, MOST_MISSING))):
                place += way
                if (stop - place) * way <= 0:
                    break
                due = (onsets[place] - origin) * pace + JITTER
                opens, closes = then + due * EARLIEST, then + due * LATEST
                windows.append((opens, closes, cell, place, pitches[place] + cell.key))
                if opens < wake:
                    wake = opens
                if closes > deadline:
                    deadline = closes
        self._wake, self.deadline = wake, deadline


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
            evidence, errors = cell.evidence - NEW_TEMPO[0], cell.errors + NEW_TEMPO[1]
            played = cell.heard.onset - heard.onset + TICK
            written = model.onsets[cell.place] - model.onsets[place] + TICK
            return Cell(place, heard, evidence, errors, cell.shift, cell.key, played, written, cell)
    return None
