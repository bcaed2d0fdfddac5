"""The sections that are known, on three tapes: what is kept, the music before, and the music now.

The kept tape holds one statement of each section from an earlier run, and of each edited or frozen
one that has left the other two. So memory is bounded, and a name is never lost.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from math import isfinite

from msgspec.structs import replace

from motivic import entries, events
from motivic.catalog import KnownSection
from motivic.commands import Forget, Merge, Mute, Name
from motivic.form.tape import Section, Statement, Tape

TAPE_CHORDS = 12_000
"""A tape is full with this many: over half an hour of dense piano."""
MOST_SAVED_SECTIONS = 1000
"""How many sections that nobody has edited go into the catalog."""


class Repertoire:
    def __init__(self, frozen: bool, keep: bool) -> None:
        """With `keep`, the kept tape's sections outlast idle resets, and are never divided."""
        self.kept, self.before, self.live = Tape(), Tape(), Tape()
        self.present: events.Section | None = None
        """The latest event."""
        self.next_id = 1
        self.revision = 0
        """Counts the changes to the catalog."""
        self._keeps = keep
        self._frozen: set[int] | None = set() if frozen else None
        """While the catalog is frozen, the ids in it."""

    def new_section(self, forgotten: Section | None = None) -> Section:
        """A section with the next id. A forgotten one is renewed, with its old statements."""
        section = forgotten or Section()
        section.former_id = section.id
        section.id, section.name, section.count = self.next_id, None, int(section.forgotten)
        section.muted = section.forgotten = section.has_merged = False
        section.into = None
        self.next_id += 1
        return section

    def begin(self, statement: Statement) -> None:
        """Mark it on the live tape. If that is full, it begins a new tape."""
        self.revision += 1
        if len((full := self.live).chords) >= TAPE_CHORDS and full.statements:
            kept = {each.section for each in self.kept.statements}
            leaving = _entries([self.before]).items()
            self._keep([(s, entry) for s, entry in leaving if self._must_stay(s) and s not in kept])
            self.before, self.live = full, Tape()
            first = bisect_left(full.onsets, statement.start)
            for onset, chord in zip(full.onsets[first:], full.chords[first:], strict=True):
                self.live.add(onset, chord)
            full.index(statement.start)
        self.live.statements.append(statement)

    def take_back(self) -> None:
        """Unmark the latest statement, unless it is the only one of a section that must stay."""
        section = self.live.statements[-1].section
        if not self._must_stay(section) or sum(s is section for s in self._stated_sections()) > 1:
            self.live.statements.pop()
            section.count_as_heard(-1)

    def is_fixed(self, section: Section, tape: Tape) -> bool:
        """Whether its statement on this tape must not be divided."""
        return self._must_stay(section) or (self._keeps and tape is self.kept)

    def edit(self, command: Name | Mute | Merge | Forget) -> None:
        sections = self._by_id()
        present = sections.get(self.present.id) if self.present else None
        if isinstance(command, Forget):
            for section in entries.with_merged(sections, entries.find(sections, command)):
                section.forgotten = True
            entries.relink(self._by_id())
        else:
            entries.edit(sections, command)
        self.revision += 1
        if self.present and present:
            main = present.main
            renamed = replace(self.present, id=main.id, name=main.name, count=main.count)
            self.present = None if main.forgotten else renamed

    def freeze(self, frozen: bool) -> None:
        self._frozen = {entry.id for entry in self.catalog()} if frozen else None
        self.revision += 1

    def reset(self, last_kept: int) -> None:
        """Forget all but the edited, the frozen, and those on the kept tape up to this id."""
        kept = {each.section for each in self.kept.statements if each.section.id <= last_kept}
        known = _entries(self.tapes)
        spared = entries.outlasting(known, lambda each: each in kept or self._is_frozen(each))
        staying = [(section, entry) for section, entry in known.items() if section in spared]
        self.revision += 1
        self.kept, self.before, self.live, self.present = Tape(), Tape(), Tape(), None
        self._keep(staying)
        entries.relink(self._by_id())

    def catalog(self) -> tuple[KnownSection, ...]:
        known = _entries(self.tapes)
        others = [s for s in known if not self._must_stay(s)] if self._frozen is None else []
        latest = set(others[-MOST_SAVED_SECTIONS:])
        return tuple([entry for s, entry in known.items() if s in latest or self._must_stay(s)])

    def restore(self, stored: Sequence[KnownSection], next_id: int) -> None:
        """Add those whose ids are free. Raises ValueError unless they are sections."""
        _check(stored)
        known = self._by_id()
        missing = [entry for entry in stored if entry.id not in known]
        names = {section.name for section in known.values()}
        still_on_tape = {each.former_id: each for each in known.values() if not each.is_edited}
        still_on_tape |= {section.id: section for section in self._stated_sections()}
        off_tape = []
        for entry in missing:
            section = still_on_tape.get(entry.id) or Section(entry.id)
            section.id, section.name = entry.id, None if entry.name in names else entry.name
            if self.present and known.get(self.present.id) is section:
                self.present = replace(self.present, id=section.id, name=section.name)
            section.count, section.muted, section.forgotten = entry.count, entry.muted, False
            if entry.id not in still_on_tape:
                off_tape.append((section, entry))
            if self._frozen is not None:
                self._frozen.add(entry.id)
        self._keep(off_tape)
        entries.relink(self._by_id(), missing)
        self.revision += 1
        self.next_id = max(self.next_id, next_id, *[entry.id + 1 for entry in stored])

    @property
    def tapes(self) -> tuple[Tape, ...]:
        return self.kept, self.before, self.live

    def _stated_sections(self) -> Iterator[Section]:
        """The section of each statement."""
        return (statement.section for tape in self.tapes for statement in tape.statements)

    def _by_id(self) -> dict[int, Section]:
        return {section.id: section for section in self._stated_sections() if not section.forgotten}

    def _is_frozen(self, section: Section) -> bool:
        return section.id in (self._frozen or ())

    def _must_stay(self, section: Section) -> bool:
        return section.is_edited or self._is_frozen(section)

    def _keep(self, sections: list[tuple[Section, KnownSection]]) -> None:
        """Sections that followed each other are laid end to end, and so can be followed through."""
        for section, entry in sections:
            start = self.kept.end
            self.kept.statements.append(Statement(section, start))
            self.kept.add_notes(entry.notes, start)
            self.kept.end += entry.seconds
        self.kept.index(self.kept.end + 1)


def _entries(tapes: Iterable[Tape]) -> dict[Section, KnownSection]:
    """Each section by its first statement, the oldest first."""
    found = {}
    for tape in tapes:
        for number, statement in enumerate(tape.statements):
            if (section := statement.section) not in found and not section.forgotten:
                notes, seconds = tape.music_of(number)
                found[section] = KnownSection(
                    id=section.id,
                    name=section.name,
                    count=section.count,
                    seconds=seconds,
                    notes=notes,
                    muted=section.muted,
                    into=section.into.id if section.into else None,
                )
    return found


def _check(stored: Sequence[KnownSection]) -> None:
    entries.check_ids(stored, "section")
    for entry in stored:
        fit = all(0 <= onset <= entry.seconds and 0 <= pitch < 128 for onset, pitch in entry.notes)
        if not (fit and isfinite(entry.seconds) and entry.seconds >= 0):
            raise ValueError("a section's notes must lie within it, with pitches from 0 to 127")
