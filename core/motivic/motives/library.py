"""The motives that are known, which outlive the notes that they were found in.

A motive that has not been heard for a while is dormant. It is indexed by longer runs and needs more
evidence, so it costs next to nothing, and another piece's music does not pass for it.
"""

import math
from collections.abc import Sequence
from itertools import count

from motivic import entries, events
from motivic.align import Openings
from motivic.align.openings import Coverage
from motivic.catalog import Catalog, KnownMotive
from motivic.commands import Merge, Mute, Name
from motivic.motives.motive import Motive
from motivic.motives.settings import MotiveSettings

MOST_AWAKE = 48
AWAKE_STROKES = 1500
"""Time is counted in strokes, so that a night's silence is harmless."""
DORMANT_EXTRA_EVIDENCE = 8.0

# How readily each kind is found.
NAMED = Coverage(starts=range(8), information=0)
AWAKE = Coverage(starts=range(4), information=6)
DORMANT = Coverage(starts=range(0, 8, 2), information=10)


class Library:
    def __init__(self, settings: MotiveSettings, emit: events.Emit) -> None:
        self.by_id: dict[int, Motive] = {}
        self.openings: Openings[Motive] = Openings()
        self.frozen = settings.frozen
        self.cycle_ids = count(1)
        """Kept here since, like those of motives, they must not start again at a reset."""
        self.clock = 0
        self.revision = 0
        """Counts the changes to the catalog."""
        self._capacity, self._emit = settings.catalog_size, emit
        self._next_id = 1
        self._taught: set[int] = set()
        self._awake: dict[Motive, None] = {}
        """The one that was heard longest ago is first."""

    def tick(self) -> None:
        """Count a stroke."""
        self.clock += 1
        if self._awake and self.clock - next(iter(self._awake)).last_heard > AWAKE_STROKES:
            self._put_to_sleep()

    def extra_evidence(self, motive: Motive) -> float:
        """The nats of evidence that it needs beyond the usual."""
        return 0.0 if motive in self._awake or motive.is_named else DORMANT_EXTRA_EVIDENCE

    def is_muted(self, id: int) -> bool:
        return id in self.by_id and self.by_id[id].muted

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

    def nest(self, part: Motive, whole: Motive) -> None:
        """It has been heard within a longer motive, which is its parent unless a shorter is."""
        parent = self.by_id.get(part.parent)
        if parent is None or len(whole) < len(parent):
            part.parent = whole.id

    def surplus(self, leaving: Sequence[Motive]) -> list[Motive]:
        """Those that are worth least, which must go before another can be added."""
        unnamed = [m for m in self.by_id.values() if not (m.is_fixed or m in leaving)]
        excess = len(unnamed) + 1 - self._capacity
        return sorted(unnamed, key=self._present_worth)[:excess] if excess > 0 else []

    def forget(self, motives: list[Motive], t: float, into: Motive | None = None) -> None:
        for motive in motives:
            self._remove(motive)
            if not motive.into:  # or else listeners were told when it was merged
                self._emit(motive.forgotten(t, into))
        if any(motive.into for motive in motives):
            entries.relink(self.by_id)

    def reset(self, t: float, *, even_kept: bool) -> None:
        if not self.frozen:
            staying = entries.outlasting(self.by_id.values(), lambda m: m.kept and not even_kept)
            self.forget([motive for motive in self.by_id.values() if motive not in staying], t)

    def edit(self, command: Name | Mute | Merge) -> None:
        entries.edit(self.by_id, command)
        self.revision += 1
        for motive in entries.with_merged(self.by_id, self.by_id[command.id].main):
            self._index(motive)

    def add_named(self, motive: Motive, name: str) -> None:
        entries.check_name(self.by_id.values(), name, "motive")
        motive.name = name
        self.add(motive)

    def teach(self, name: str, motive: Motive) -> int:
        """Take a motive from a file, in place of what that file gave at an earlier start.

        That is the motive with the same notes or else the same name, and it hands on its id.
        """
        known = list(self.by_id.values())
        same = [m for m in known if m.notes == motive.notes and m.id not in self._taught]
        namesakes = [m for m in known if m.taught == name] + [m for m in known if m.name == name]
        old = next(iter([m for m in namesakes if m in same] + same + namesakes), None)
        motive.name = motive.taught = name
        if old and old.taught == name and old.name:
            motive.name = old.name  # it was renamed by request
        rivals = [m for m in namesakes if m.name == motive.name and m is not old]
        others = [m for m in known if m is not old and m not in rivals]
        entries.check_name(others, motive.name, "motive")
        for rival in rivals:
            rival.name = rival.taught = None
        if old:
            motive.id, motive.count = old.id, old.count
            motive.muted, motive.into = old.muted, old.into
            self._remove(old)
        self.add(motive)
        self._taught.add(motive.id)
        entries.relink(self.by_id)
        return motive.id

    def catalog(self) -> Catalog:
        return Catalog(next_id=self._next_id, motives=tuple(map(self._entry, self.by_id.values())))

    def restore(self, catalog: Catalog, last_kept: int) -> None:
        """Add the motives whose ids are free. Raises ValueError unless they are motives."""
        entries.check_ids(catalog.motives, "motive")
        missing = [each for each in catalog.motives if each.id not in self.by_id]
        names = {motive.name for motive in self.by_id.values()}
        for motive in list(map(_restored, missing)):
            motive.kept = motive.id <= last_kept
            if motive.name in names:  # it has been given to another since
                motive.name = None
            self.add(motive)
        entries.relink(self.by_id, missing)
        for motive in self.by_id.values():
            if motive.into:
                self._index(motive)
        self._next_id = max(self._next_id, catalog.next_id)

    def _present_worth(self, motive: Motive) -> float:
        """Its worth, faded by disuse."""
        return motive.worth / math.sqrt(1 + (self.clock - motive.last_heard) / AWAKE_STROKES)

    def _put_to_sleep(self) -> None:
        oldest = next(iter(self._awake))
        del self._awake[oldest]
        self._index(oldest)

    def _index(self, motive: Motive) -> None:
        coverage = NAMED if motive.is_named else AWAKE if motive in self._awake else DORMANT
        self.openings.add(motive, motive.model, coverage)

    def _remove(self, motive: Motive) -> None:
        self.revision += 1
        del self.by_id[motive.id]
        self._awake.pop(motive, None)
        self.openings.remove(motive)

    def _entry(self, motive: Motive) -> KnownMotive:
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
            parent=motive.parent if motive.parent in self.by_id else None,
            muted=motive.muted,
            into=motive.into.id if motive.into else None,
        )


def _restored(entry: KnownMotive) -> Motive:
    motive = Motive(entry.notes, entry.lengths, drum=entry.drum)
    motive.id, motive.section, motive.parent = entry.id, entry.section, entry.parent or 0
    motive.name, motive.taught, motive.muted = entry.name, entry.taught, entry.muted
    motive.resume(entry.count, entry.salience)
    return motive
