"""The motives that are known, which outlive the notes that they were found in.

A motive that has not been heard for a while is dormant. It is indexed by longer runs and needs more
evidence, so it costs next to nothing, and another piece's music does not pass for it.
"""

import math
from collections.abc import Sequence
from itertools import count

from motivic import events
from motivic.align import Openings
from motivic.align.openings import Coverage
from motivic.catalog import Catalog, KnownMotive
from motivic.motives.motive import Motive
from motivic.motives.settings import MotiveSettings

MOST_NAMED = 256
MOST_AWAKE, AWAKE_STROKES = 48, 1500
"""Time is counted in strokes, so that a night's silence is harmless."""
NAMED = Coverage(starts=range(8), information=0)
AWAKE = Coverage(starts=range(4), information=6)
DORMANT = Coverage(starts=range(0, 8, 2), information=10)
DORMANT_DOUBT = 8.0
"""The further nats of evidence that a dormant motive needs."""


class Library:
    def __init__(self, settings: MotiveSettings, emit: events.Emit) -> None:
        self.by_id: dict[int, Motive] = {}
        self.openings: Openings[Motive] = Openings()
        self.cycle_ids = count(1)
        """Kept here since, like those of motives, they must not start again at a reset."""
        self.clock = 0
        self.revision = 0
        """Counts the changes to the catalog."""
        self._settings, self._emit = settings, emit
        self._next_id = 1
        self._taught: set[int] = set()
        self._awake: dict[Motive, None] = {}
        """The one that was heard longest ago is first."""

    def tick(self) -> None:
        """Count a stroke."""
        self.clock += 1
        if self._awake and self.clock - next(iter(self._awake)).last_heard > AWAKE_STROKES:
            self._put_to_sleep()

    def doubt(self, motive: Motive) -> float:
        """The nats of evidence that it needs beyond the usual."""
        return 0.0 if motive.name or motive in self._awake else DORMANT_DOUBT

    def add(self, motive: Motive) -> None:
        """Give it an id, unless it has one."""
        motive.id = motive.id or self._next_id
        self._next_id = max(self._next_id, motive.id + 1)
        self.by_id[motive.id] = motive
        self.wake(motive)

    def wake(self, motive: Motive) -> None:
        """It has just been heard. It may have been taught anew while it was being played."""
        if self.by_id.get(motive.id) is not motive:
            return
        self.revision += 1
        was_dormant = motive not in self._awake
        self._awake.pop(motive, None)
        self._awake[motive], motive.last_heard = None, self.clock
        if was_dormant:
            self._index(motive)
            if len(self._awake) > MOST_AWAKE:
                self._put_to_sleep()

    def surplus(self, leaving: Sequence[Motive]) -> list[Motive]:
        """Those with the weakest claims, which must go before another can be added."""
        unnamed = [m for m in self.by_id.values() if not (m.is_fixed or m in leaving)]
        excess = len(unnamed) + 1 - self._settings.catalog_size
        return sorted(unnamed, key=self._claim)[:excess] if excess > 0 else []

    def forget(self, motive: Motive, t: float, into: Motive | None = None) -> None:
        self._remove(motive)
        grown = into.id if into else None
        self._emit(events.Forgotten(t=t, channel=motive.channel, line=0, id=motive.id, into=grown))

    def forget_unnamed(self, t: float, *, even_kept: bool) -> None:
        for motive in list(self.by_id.values()):
            if not (motive.name or self._settings.frozen) and (even_kept or not motive.kept):
                self.forget(motive, t)

    def name(self, id: int, name: str) -> None:
        if id not in self.by_id:
            raise ValueError(f"no motive has the id {id}")
        if (other := self._named(name)) and other.id != id:
            raise ValueError(f"motive {other.id} has that name already")
        self.revision += 1
        self.by_id[id].name = name
        self._index(self.by_id[id])

    def teach(
        self, name: str, notes: events.Occurrence, lengths: Sequence[float], *, drum: bool
    ) -> int:
        """A motive with the same notes, or else the same name, is replaced, and hands on its id."""
        motive = Motive(notes, lengths, drum=drum)
        motive.name = motive.taught = name
        known = list(self.by_id.values())
        same = [m for m in known if m.notes == motive.notes and m.id not in self._taught]
        namesakes = [m for m in known if m.taught == name] + [m for m in known if m.name == name]
        if old := next(iter([m for m in namesakes if m in same] + same + namesakes), None):
            motive.id, motive.count = old.id, old.count
            if old.taught == name:
                motive.name = old.name or name
        if not (old and old.name):
            self._named(name)  # which raises if there is no room for another
        if old:
            self._remove(old)
        for other in namesakes:
            if other.name == motive.name:
                other.name = other.taught = None
        self.add(motive)
        self._taught.add(motive.id)
        return motive.id

    def catalog(self) -> Catalog:
        return Catalog(next_id=self._next_id, motives=tuple(map(_entry, self.by_id.values())))

    def restore(self, catalog: Catalog, last_kept: int) -> None:
        """Add the motives whose ids are free. Raises ValueError unless they are motives."""
        if len({motive.id for motive in catalog.motives if motive.id > 0}) < len(catalog.motives):
            raise ValueError("each motive needs an id of its own, from 1 up")
        for motive in [_restored(e) for e in catalog.motives if e.id not in self.by_id]:
            motive.kept = motive.id <= last_kept
            self.add(motive)
        self._next_id = max(self._next_id, catalog.next_id)

    def _named(self, name: str) -> Motive | None:
        """The motive with this name. Raises ValueError if there is none, and cannot be one."""
        named = {motive.name: motive for motive in self.by_id.values() if motive.name}
        if not name:
            raise ValueError("a motive's name cannot be empty")
        if name not in named and len(named) >= MOST_NAMED:
            raise ValueError(f"at most {MOST_NAMED} motives can have names")
        return named.get(name)

    def _claim(self, motive: Motive) -> float:
        """Its worth, faded by disuse."""
        return motive.worth / math.sqrt(1 + (self.clock - motive.last_heard) / AWAKE_STROKES)

    def _put_to_sleep(self) -> None:
        oldest = next(iter(self._awake))
        del self._awake[oldest]
        self._index(oldest)

    def _index(self, motive: Motive) -> None:
        coverage = NAMED if motive.name else AWAKE if motive in self._awake else DORMANT
        self.openings.add(motive, motive.model, coverage)

    def _remove(self, motive: Motive) -> None:
        self.revision += 1
        del self.by_id[motive.id]
        self._awake.pop(motive, None)
        self.openings.remove(motive)


def _entry(motive: Motive) -> KnownMotive:
    return KnownMotive(
        id=motive.id,
        name=motive.name,
        taught=motive.taught,
        notes=motive.notes,
        lengths=motive.lengths,
        drum=motive.model.drum,
        section=motive.section,
        count=motive.count,
        salience=round(motive.salience, 3),
    )


def _restored(entry: KnownMotive) -> Motive:
    motive = Motive(entry.notes, entry.lengths, drum=entry.drum)
    motive.id, motive.section = entry.id, entry.section
    motive.name, motive.taught = entry.name, entry.taught
    motive.resume(entry.count, entry.salience)
    return motive
