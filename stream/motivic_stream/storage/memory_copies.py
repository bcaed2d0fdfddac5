"""The copies of a memory file from before resets, any of which may be put back in its place."""

import glob
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from msgspec.structs import replace

from motivic.catalog import Catalog
from motivic_stream.errors import MotivicError
from motivic_stream.storage.memory_file import read, write

RESERVED_IDS = 1000
"""A file counts so many more ids as used, while ids may be cued that it does not know of."""
MOST_COPIES = 10
"""The latest so many are kept, and the largest."""

type Catalogs = dict[str, Catalog]


class Copies:
    """Their ids are kept ahead of those in use, so none that was cued goes to another tune."""

    def __init__(self, original: Path) -> None:
        self._original, self._prefix = original, f"{original.name}.before-reset-"
        self._renew_at = 0

    def new_path(self) -> Path:
        return self._original.with_name(f"{self._prefix}{datetime.now():%Y%m%d-%H%M%S-%f}")

    def add(self, path: Path, before: Catalogs, present: Catalogs) -> None:
        write(path, _ahead(before, present), like=self._original)
        copies = self._paths()
        largest = max(copies, key=lambda copy: copy.stat().st_size)
        for copy in set(copies[:-MOST_COPIES]) - {largest}:
            copy.unlink()

    def keep_ahead_of(self, present: Catalogs) -> None:
        """Rewrites them once in a run, and again whenever half of their reserve may be used."""
        used = sum(catalog.next_id + catalog.next_section_id for catalog in present.values())
        if used >= self._renew_at:
            self._renew_at = used + RESERVED_IDS // 2
            for copy in self._paths():
                with suppress(MotivicError, OSError):  # a bad copy must not stop the saving
                    write(copy, _ahead(read(copy), present))

    def _paths(self) -> list[Path]:
        return sorted(self._original.parent.glob(glob.escape(self._prefix) + "*"))


def reserving(catalog: Catalog, present: Catalog) -> Catalog:
    """The catalog, with the ids that the `present` one may soon use counted as used."""
    return replace(
        catalog,
        next_id=max(catalog.next_id, present.next_id + RESERVED_IDS),
        next_section_id=max(catalog.next_section_id, present.next_section_id + RESERVED_IDS),
    )


def _ahead(copy: Catalogs, present: Catalogs) -> Catalogs:
    return copy | {name: reserving(copy.get(name, Catalog()), c) for name, c in present.items()}
