"""The sections that are known, on three tapes: what is kept, the music before, and the music now.

The kept tape holds one statement of each section from an earlier run, and of each named one that
has left the other two. So memory is bounded, and a name is never lost.
"""

from bisect import bisect_left
from collections.abc import Iterable
from math import isfinite

from msgspec.structs import replace

from motivic import events
from motivic.catalog import KnownSection
from motivic.form.tape import Section, Statement, Tape

TAPE_CHORDS = 12_000
"""A tape is full with this many: over half an hour of dense piano."""
MOST_SAVED, MOST_NAMED = 1000, 256
"""The sections in the catalog that have no name, and those that have."""


class Repertoire:
    def __init__(self, frozen: bool, keep: bool) -> None:
        """With `keep`, what is on the kept tape must outlast the visitors, and stay whole."""
        self.kept, self.before, self.live = Tape(), Tape(), Tape()
        self.present: events.Section | None = None
        """The latest event."""
        self.next_id = 1
        self.revision = 0
        """Counts the changes to the catalog."""
        self._frozen, self._keeps = frozen, frozen or keep

    def new_section(self) -> Section:
        self.next_id += 1
        return Section(self.next_id - 1)

    def begin(self, statement: Statement) -> None:
        """Mark it on the live tape. A full one is changed here, between two statements."""
        self.revision += 1
        if len((full := self.live).chords) >= TAPE_CHORDS and full.statements:
            kept = {each.section for each in self.kept.statements}
            self._keep(
                [(s, e) for s, e in _entries(self.before).items() if s.name and s not in kept]
            )
            self.before, self.live = full, Tape()
            first = bisect_left(full.onsets, statement.start)
            for onset, chord in zip(full.onsets[first:], full.chords[first:], strict=True):
                self.live.add(onset, chord)
            full.index(statement.start)
        self.live.statements.append(statement)

    def is_fixed(self, section: Section, tape: Tape) -> bool:
        """Whether its statement on this tape must not be divided."""
        return bool(section.name) or (self._keeps and tape is self.kept)

    def name(self, id: int, name: str) -> None:
        known = {section.id: section for section in self._known()}
        named = {section.name: section.id for section in known.values() if section.name}
        if id not in known:
            raise ValueError(f"no section has the id {id}")
        if named.get(name, id) != id:
            raise ValueError(f"section {named[name]} has that name already")
        if len(named) >= MOST_NAMED and not known[id].name:
            raise ValueError(f"at most {MOST_NAMED} sections can have names")
        self.revision += 1
        known[id].name = name
        if self.present and self.present.id == id:
            self.present = replace(self.present, name=name)

    def forget_unnamed(self, last_kept: int) -> None:
        known = self._known()
        spared = [s for s in _entries(self.kept) if self._frozen or s.id <= last_kept]
        self.revision += 1
        self.kept, self.before, self.live, self.present = Tape(), Tape(), Tape(), None
        self._keep([(s, entry) for s, entry in known.items() if s.name or s in spared])

    def catalog(self) -> tuple[KnownSection, ...]:
        return tuple(self._saved().values())

    def restore(self, entries: Iterable[KnownSection], next_id: int) -> None:
        """Add those whose ids are free. Raises ValueError unless they are sections."""
        entries = list(entries)
        if len({entry.id for entry in entries if entry.id > 0}) < len(entries):
            raise ValueError("each section needs an id of its own, from 1 up")
        for entry in entries:
            fit = all(
                0 <= onset <= entry.seconds and 0 <= pitch < 128 for onset, pitch in entry.notes
            )
            if not (fit and isfinite(entry.seconds) and entry.seconds >= 0):
                raise ValueError("a section's notes must lie within it, with pitches from 0 to 127")
        taken = {section.id for section in self._known()}
        self._keep([(Section(e.id, e.name, e.count), e) for e in entries if e.id not in taken])
        self.revision += 1
        self.next_id = max(self.next_id, next_id, *[entry.id + 1 for entry in entries])

    def _known(self) -> dict[Section, KnownSection]:
        """Each by its first statement, the oldest first."""
        known = _entries(self.kept)
        for tape in (self.before, self.live):
            known |= {s: entry for s, entry in _entries(tape).items() if s not in known}
        return known

    def _saved(self) -> dict[Section, KnownSection]:
        known, kept = self._known(), {each.section for each in self.kept.statements}
        unnamed = [s for s in known if not s.name and (s in kept or not self._frozen)]
        chosen = set(unnamed[-MOST_SAVED:])
        return {s: entry for s, entry in known.items() if s.name or s in chosen}

    def _keep(self, sections: list[tuple[Section, KnownSection]]) -> None:
        """Sections that followed each other are laid end to end, and so can be followed through."""
        for section, entry in sections:
            start = self.kept.end
            self.kept.statements.append(Statement(section, start))
            for onset, pitch in sorted(entry.notes):
                self.kept.add(start + onset, 1 << pitch)
            self.kept.end += entry.seconds
        self.kept.index(self.kept.end + 1)


def _entries(tape: Tape) -> dict[Section, KnownSection]:
    entries = {}
    for number, statement in enumerate(tape.statements):
        if (section := statement.section) not in entries:
            notes, seconds = tape.music_of(number)
            entries[section] = KnownSection(
                id=section.id, name=section.name, count=section.count, seconds=seconds, notes=notes
            )
    return entries
