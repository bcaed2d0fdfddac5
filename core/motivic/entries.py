"""What motives and sections share as entries of the catalog: naming, muting and merging."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Self

from motivic.catalog import KnownMotive, KnownSection
from motivic.commands import Edit, Merge, Mute, Name

MOST_NAMED = MOST_MUTED = MOST_MERGED = 256
"""Of motives, and as many of sections."""


@dataclass(eq=False)
class Entry:
    id: int = 0
    name: str | None = None
    count: int = 0
    muted: bool = False
    into: Self | None = None
    """What it is merged into. It is still recognised by its own music, but cued as that one."""
    has_merged: bool = False
    """Whether another is merged into it."""

    @property
    def main(self) -> Self:
        """The entry that its occurrences are counted and cued under."""
        return self.into or self

    @property
    def is_edited(self) -> bool:
        return bool(self.name or self.muted or self.into or self.has_merged)

    def count_as_heard(self, times: int = 1) -> None:
        """A main's count includes those of all that is merged into it."""
        for entry in {self, self.main}:
            entry.count = max(0, entry.count + times)


def edit[E: Entry](entries: Mapping[int, E], command: Name | Mute | Merge) -> None:
    """Raises ValueError, and changes nothing, if it cannot be done."""
    entry = find(entries, command)
    if entry.into and not isinstance(command, Merge):
        raise ValueError(f"{command.of} {entry.id} is merged into {command.of} {entry.into.id}")
    others = [each for each in entries.values() if each is not entry]
    match command:
        case Name():
            check_name(others, command.name, command.of)
            entry.name = command.name
        case Mute():
            if command.muted and sum(each.muted for each in others) >= MOST_MUTED:
                raise ValueError(f"at most {MOST_MUTED} {command.of}s can be muted")
            entry.muted = command.muted
        case Merge(into=None):
            _move(entry, None)
        case Merge(into=int(id)):
            _merge(entry, find(entries, Edit(id=id, of=command.of)).main, others, command.of)
    relink(entries)


def find[E: Entry](entries: Mapping[int, E], command: Edit) -> E:
    if command.id not in entries:
        raise ValueError(f"no {command.of} has the id {command.id}")
    return entries[command.id]


def with_merged[E: Entry](entries: Mapping[int, E], entry: E) -> list[E]:
    return [each for each in entries.values() if each is entry or each.into is entry]


def outlasting[E: Entry](entries: Iterable[E], is_kept: Callable[[E], bool]) -> set[E]:
    """Those that a reset spares: the named, the muted, the kept, and all merged with them."""
    entries = list(entries)
    mains = {entry.main for entry in entries if entry.name or entry.muted or is_kept(entry)}
    return {entry for entry in entries if entry.main in mains}


def check_name(others: Iterable[Entry], name: str, kind: str) -> None:
    """Raises ValueError unless one more entry can have this name."""
    ids = {each.name: each.id for each in others if each.name}
    if not name.strip():
        raise ValueError(f"a {kind}'s name cannot be empty")
    if name in ids:
        raise ValueError(f"{kind} {ids[name]} has that name already")
    if len(ids) >= MOST_NAMED:
        raise ValueError(f"at most {MOST_NAMED} {kind}s can have names")


def check_ids(stored: Iterable[KnownMotive | KnownSection], kind: str) -> None:
    ids = [each.id for each in stored]
    if len({id for id in ids if id > 0}) < len(ids):
        raise ValueError(f"each {kind} needs an id of its own, from 1 up")


def relink[E: Entry](
    entries: Mapping[int, E], restored: Iterable[KnownMotive | KnownSection] = ()
) -> None:
    """Point each merged entry at the one that now has its main's id, or part it if none has."""
    into = {entry.id: entry.into.id for entry in entries.values() if entry.into}
    into |= {each.id: each.into for each in restored if each.into}
    into = {id: main for id, main in into.items() if main in entries and main not in into}
    mains = set(into.values())
    for entry in entries.values():
        entry.into = entries[into[entry.id]] if entry.id in into else None
        entry.has_merged = entry.id in mains


def _merge[E: Entry](entry: E, main: E, others: list[E], kind: str) -> None:
    if main is entry:
        raise ValueError(f"a {kind} cannot be merged into itself")
    if entry.name and not main.name:
        raise ValueError(f"only {kind} {entry.id} has a name, so merge the other one into it")
    if sum(each.into is not None for each in others) >= MOST_MERGED:
        raise ValueError(f"at most {MOST_MERGED} {kind}s can be merged")
    for each in (*[other for other in others if other.into is entry], entry):
        _move(each, main)


def _move[E: Entry](entry: E, into: E | None) -> None:
    """Its count goes with it."""
    if entry.into:
        entry.into.count = max(0, entry.into.count - entry.count)
    if into:
        into.count += entry.count
    entry.into = into
