"""Carries out a control request, and words the response."""

from collections.abc import Callable

import msgspec

from motivic.commands import Command
from motivic_stream.mqtt.payloads import MAX_REQUEST_BYTES, REQUESTS, Response


class _Envelope(msgspec.Struct):
    """Read first, so that the response to a faulty request can still say which it was."""

    transaction: str | int | None = None


def answer(obey: Callable[[Command], None], action: str, payload: bytes) -> Response:
    transaction = None
    try:
        if len(payload) > MAX_REQUEST_BYTES:
            raise ValueError(f"a request is at most {MAX_REQUEST_BYTES} bytes")
        payload = payload.strip() or b"{}"
        transaction = msgspec.json.decode(payload, type=_Envelope).transaction
        if action not in REQUESTS:
            raise ValueError(f"unknown action; there are {', '.join(REQUESTS)}")
        obey(msgspec.json.decode(payload, type=REQUESTS[action]))
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        return Response(ok=False, error=str(error), transaction=transaction)
    return Response(ok=True, transaction=transaction)
