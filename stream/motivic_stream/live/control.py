"""Carries out a source's commands, and sees that what they change is saved."""

import logging

from motivic.catalog import KnownMotive, KnownSection
from motivic.commands import Command, Forget, Locate, Reset, Sensitivity
from motivic_stream.live.performer import Performer
from motivic_stream.storage.memory import Memory
from motivic_stream.wording import counted

log = logging.getLogger(__name__)


class Control:
    def __init__(self, performer: Performer, memory: Memory | None) -> None:
        self._performer, self._memory = performer, memory

    async def obey(self, command: Command) -> None:
        """A change to the catalog is confirmed only once it is on the disk."""
        if isinstance(command, Reset | Forget):
            self._forget(command)
        else:
            self._performer.obey(command)
        if self._memory and not isinstance(command, Sensitivity | Locate):
            await self._memory.save()

    def _forget(self, command: Reset | Forget) -> None:
        performer = self._performer
        before = performer.analyzer.catalog()
        remedy = "an `undo` request brings them back"
        entries: list[KnownMotive | KnownSection] = [*before.motives, *before.sections]
        if self._memory and isinstance(command, Reset) and not all(e.name for e in entries):
            remedy += f", and {self._memory.keep_copy(performer.name, before)} has them"
        performer.obey(command)
        lost = before.without(performer.analyzer.catalog())
        motives = counted(len(lost.motives), "motive")
        sections = counted(len(lost.sections), "section")
        log.warning("%r forgot %s and %s on request; %s", performer.name, motives, sections, remedy)
