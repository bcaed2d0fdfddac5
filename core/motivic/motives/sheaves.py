"""The bounded catalog of sheaves, which outlives the miner's memory."""

import math
from collections.abc import Sequence
from itertools import count

from motivic import events
from motivic.catalog import Catalog, KnownMotive
from motivic.motives.learning import known, restored
from motivic.motives.openings import Openings
from motivic.motives.settings import MotiveSettings
from motivic.motives.sheaf import Form, Sheaf
from motivic.note import Note

MOST_FORMS = 3
MOST_NAMED = 256
FADING = 500
"""A motive's claim to its place fades with the square root of the occurrences of others since its
own last one, counted in these. Not counting seconds makes a night's silence harmless."""


class Sheaves:
    def __init__(self, settings: MotiveSettings, emit: events.Emit) -> None:
        self.by_id: dict[int, Sheaf] = {}
        self.openings = Openings(variants=settings.variants)
        self.cycle_ids = count(1)
        """Kept here since, like those of motives, they must not start again at a reset."""
        self._size, self._emit = settings.catalog_size, emit
        self._next_id, self._occurrences = 1, 0
        self._last_heard: dict[Sheaf, int] = {}

    def add(self, sheaf: Sheaf) -> None:
        """Give it an id, unless it has one."""
        sheaf.id = sheaf.id or self._next_id
        self._next_id = max(self._next_id, sheaf.id + 1)
        self.by_id[sheaf.id], self._last_heard[sheaf] = sheaf, self._occurrences
        self.openings.add(sheaf.forms[0])

    def add_form(self, sheaf: Sheaf, notes: Sequence[Note]) -> None:
        """A new variant takes the place of the oldest; the first form stays."""
        if len(sheaf.forms) == MOST_FORMS:
            self.openings.remove(sheaf.forms.pop(1))
        sheaf.forms.append(Form(sheaf, notes))
        self.openings.add(sheaf.forms[-1])

    def mark(self, sheaf: Sheaf, notes: Sequence[Note]) -> None:
        """Note an occurrence, so that a later pattern that lies on it joins the sheaf."""
        notes[0].opens += ((sheaf.id, len(notes)),)
        self._occurrences += 1
        self._last_heard[sheaf] = self._occurrences

    def make_room(self, t: float) -> None:
        """While the catalog is full, forget the motive with the weakest claim."""
        unnamed = [sheaf for sheaf in self.by_id.values() if not sheaf.name]
        if (surplus := len(unnamed) + 1 - self._size) > 0:
            idle = sorted([sheaf for sheaf in unnamed if not sheaf.busy], key=self._claim)
            for sheaf in idle[:surplus]:
                self._forget(sheaf, t)

    def forget_unnamed(self, t: float) -> None:
        for sheaf in [sheaf for sheaf in self.by_id.values() if not sheaf.name]:
            self._forget(sheaf, t)

    def name(self, id: int, name: str) -> None:
        if id not in self.by_id:
            raise ValueError(f"no motive has the id {id}")
        if (other := self._named(name)) and other.id != id:
            raise ValueError(f"motive {other.id} has that name already")
        self.by_id[id].name = name

    def teach(self, name: str, notes: events.Occurrence, *, drum: bool) -> int:
        """A motive of the same name is replaced, and hands on its id."""
        sheaf = restored(KnownMotive(id=0, name=name, notes=notes, drum=drum, count=0, salience=1))
        if old := self._named(name):
            sheaf.id, sheaf.count = old.id, old.count
            self._remove(old)
        self.add(sheaf)
        return sheaf.id

    def catalog(self) -> Catalog:
        return Catalog(next_id=self._next_id, motives=tuple(map(known, self.by_id.values())))

    def restore(self, catalog: Catalog) -> None:
        ids = {motive.id for motive in catalog.motives}
        if len(ids) < len(catalog.motives) or min(ids, default=1) < 1 or ids & self.by_id.keys():
            raise ValueError("each motive needs an id of its own, from 1 up")
        for sheaf in [restored(motive) for motive in catalog.motives]:
            self.add(sheaf)
        self._next_id = max(self._next_id, catalog.next_id)

    def _named(self, name: str) -> Sheaf | None:
        """The motive with this name. Raises ValueError if there is none, and cannot be one."""
        named = {sheaf.name: sheaf for sheaf in self.by_id.values() if sheaf.name}
        if not name:
            raise ValueError("a motive's name cannot be empty")
        if name not in named and len(named) >= MOST_NAMED:
            raise ValueError(f"at most {MOST_NAMED} motives can have names")
        return named.get(name)

    def _claim(self, sheaf: Sheaf) -> float:
        return sheaf.worth / math.sqrt(1 + (self._occurrences - self._last_heard[sheaf]) / FADING)

    def _forget(self, sheaf: Sheaf, t: float) -> None:
        self._remove(sheaf)
        note = sheaf.first[0]
        self._emit(events.Forgotten(t=t, channel=note.channel, line=note.line, id=sheaf.id))

    def _remove(self, sheaf: Sheaf) -> None:
        del self.by_id[sheaf.id], self._last_heard[sheaf]
        for form in sheaf.forms:
            self.openings.remove(form)
