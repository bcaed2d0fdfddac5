"""The bounded catalog of sheaves, which outlives the miner's memory."""

from collections.abc import Sequence

from motivic import events
from motivic.catalog import Catalog, KnownMotive
from motivic.motives.learning import known, restored
from motivic.motives.openings import Openings
from motivic.motives.settings import MotiveSettings
from motivic.motives.sheaf import MOST_FORMS, Form, Sheaf
from motivic.note import Note

FADING = 2000
"""A motive's claim to its place has halved after this many notes without it. Counting notes, not
seconds, makes a night's silence harmless."""


class Sheaves:
    def __init__(self, settings: MotiveSettings, emit: events.Emit) -> None:
        self.by_id: dict[int, Sheaf] = {}
        self.next_id = 1
        self.openings = Openings(variants=settings.variants)
        self._size, self._emit = settings.catalog_size, emit

    def add(self, sheaf: Sheaf) -> None:
        if not sheaf.id:
            sheaf.id = self.next_id
        self.next_id = max(self.next_id, sheaf.id + 1)
        self.by_id[sheaf.id] = sheaf
        for form in sheaf.forms:
            self.openings.add(form)

    def add_form(self, sheaf: Sheaf, notes: Sequence[Note]) -> None:
        """A new variant takes the place of the oldest; the first form stays."""
        if len(sheaf.forms) == MOST_FORMS:
            self.openings.remove(sheaf.forms.pop(1))
        sheaf.forms.append(Form(sheaf, notes))
        self.openings.add(sheaf.forms[-1])

    def remove(self, sheaf: Sheaf) -> None:
        del self.by_id[sheaf.id]
        for form in sheaf.forms:
            self.openings.remove(form)

    def forget(self, sheaf: Sheaf, t: float) -> None:
        self.remove(sheaf)
        note = sheaf.first[0]
        self._emit(events.Forgotten(t=t, channel=note.channel, line=note.line, id=sheaf.id))

    def forget_unnamed(self, t: float) -> None:
        for sheaf in [sheaf for sheaf in self.by_id.values() if not sheaf.name]:
            self.forget(sheaf, t)

    def name(self, id: int, name: str) -> None:
        if id not in self.by_id:
            raise ValueError(f"no motive has the id {id}")
        self.by_id[id].name = name

    def teach(self, name: str, notes: events.Occurrence, *, drum: bool) -> int:
        sheaf = restored(KnownMotive(id=0, name=name, notes=notes, drum=drum, count=0, salience=1))
        for old in [old for old in self.by_id.values() if old.name == name]:
            sheaf.id, sheaf.count = old.id, old.count
            self.remove(old)
        self.add(sheaf)
        return sheaf.id

    def catalog(self) -> Catalog:
        return Catalog(next_id=self.next_id, motives=tuple(map(known, self.by_id.values())))

    def restore(self, catalog: Catalog) -> None:
        for sheaf in [restored(motive) for motive in catalog.motives]:
            self.add(sheaf)
        self.next_id = max(self.next_id, catalog.next_id)

    def surplus(self, busy: set[Sheaf], now: float) -> Sheaf | None:
        if len(self.by_id) < self._size:
            return None
        unnamed = [sheaf for sheaf in self.by_id.values() if not sheaf.name]
        if len(unnamed) < self._size:
            return None
        idle = [sheaf for sheaf in unnamed if sheaf not in busy]
        return min(idle, key=lambda s: s.worth / (1 + (now - s.heard) / 300), default=None)
