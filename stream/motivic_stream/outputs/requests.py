"""Reads a request, as it comes over MQTT or from the monitor page, and words the response."""

import msgspec

from motivic_stream.mqtt.payloads import MAX_REQUEST_BYTES, REQUESTS, Response
from motivic_stream.outputs import Obey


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
