"""Carries out a source's commands, and sees that what they change is saved."""

import logging

from motivic.catalog import KnownMotive, KnownSection
from motivic.commands import Command, Name, Reset, Undo
from motivic_stream.live.performer import Performer
from motivic_stream.storage.memory import Memory
from motivic_stream.wording import counted

log = logging.getLogger(__name__)


class Control:
    def __init__(self, performer: Performer, memory: Memory | None) -> None:
        self._performer, self._memory = performer, memory

    async def obey(self, command: Command) -> None:
        """A change to the catalog is confirmed only once it is on the disk."""
        if isinstance(command, Reset):
            self._reset(command)
        else:
            self._performer.obey(command)
        if self._memory and isinstance(command, Name | Reset | Undo):
            await self._memory.save()

    def _reset(self, command: Reset) -> None:
        performer, name = self._performer, self._performer.name
        before = performer.analyzer.catalog()
        entries: list[KnownMotive | KnownSection] = [*before.motives, *before.sections]
        remedy = "an `undo` request brings them back"
        if self._memory and not all(each.name for each in entries):
            remedy += f", and {self._memory.keep_copy(name, before)} has them"
        performer.obey(command)
        after = performer.analyzer.catalog()
        motives = counted(len(before.motives) - len(after.motives), "motive")
        sections = counted(len(before.sections) - len(after.sections), "section")
        log.warning(
            "a request reset %r, which forgot %s and %s; %s", name, motives, sections, remedy
        )
