"""Reads a request, as it comes over MQTT or from the monitor page, and words the response."""

from collections.abc import Awaitable, Callable
from typing import get_args

import msgspec

from motivic.commands import Command

MAX_REQUEST_BYTES = 4096

type Obey = Callable[[Command], Awaitable[None]]
"""Has one source carry out a command. Raises ValueError, which says why, if it cannot."""


class Response(msgspec.Struct, frozen=True, kw_only=True):
    """Sent to `motivic/<source>/response/<action>`. `error` says why a request was not `ok`."""

    ok: bool
    error: str | None = None
    transaction: str | int | None = None


def action_of(kind: type[Command]) -> str:
    return kind.__name__.lower()


REQUESTS: dict[str, type[Command]] = {action_of(kind): kind for kind in get_args(Command)}
"""The command that `motivic/<source>/request/<action>` takes, by action."""


class _Envelope(msgspec.Struct):
    """Read first, so that the response to a faulty request can still say which it was."""

    transaction: str | int | None = None


async def answer(action: str, payload: bytes, obey: Obey) -> Response:
    transaction = None
    try:
        if len(payload) > MAX_REQUEST_BYTES:
            raise ValueError(f"a request is at most {MAX_REQUEST_BYTES} bytes")
        payload = payload.strip() or b"{}"
        transaction = msgspec.json.decode(payload, type=_Envelope).transaction
        if action not in REQUESTS:
            raise ValueError(f"unknown action; there are {', '.join(REQUESTS)}")
        await obey(msgspec.json.decode(payload, type=REQUESTS[action]))
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        return Response(ok=False, error=str(error), transaction=transaction)
    return Response(ok=True, transaction=transaction)
