"""Carries out a source's control requests, and words the responses."""

import logging

import msgspec

from motivic.catalog import KnownMotive, KnownSection
from motivic.commands import Command, Name, Reset, Undo
from motivic_stream.live.performer import Performer
from motivic_stream.mqtt.payloads import MAX_REQUEST_BYTES, REQUESTS, Response
from motivic_stream.storage.memory import Memory
from motivic_stream.wording import counted

log = logging.getLogger(__name__)


class _Envelope(msgspec.Struct):
    """Read first, so that the response to a faulty request can still say which it was."""

    transaction: str | int | None = None


class Control:
    def __init__(self, performer: Performer, memory: Memory | None, *, allowed: bool) -> None:
        self._performer, self._memory, self._allowed = performer, memory, allowed

    async def answer(self, action: str, payload: bytes) -> Response:
        transaction = None
        try:
            if len(payload) > MAX_REQUEST_BYTES:
                raise ValueError(f"a request is at most {MAX_REQUEST_BYTES} bytes")
            payload = payload.strip() or b"{}"
            transaction = msgspec.json.decode(payload, type=_Envelope).transaction
            if not self._allowed:
                raise ValueError("remote control is turned off, by `mqtt.control`")
            if action not in REQUESTS:
                raise ValueError(f"unknown action; there are {', '.join(REQUESTS)}")
            await self._obey(msgspec.json.decode(payload, type=REQUESTS[action]))
        except (ValueError, RecursionError, msgspec.DecodeError) as error:
            return Response(ok=False, error=str(error), transaction=transaction)
        return Response(ok=True, transaction=transaction)

    async def _obey(self, command: Command) -> None:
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
