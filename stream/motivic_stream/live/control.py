"""Carries out a control request, and words the response."""

import msgspec

from motivic_stream.live.performer import Performer
from motivic_stream.mqtt import payloads
from motivic_stream.mqtt.payloads import MAX_REQUEST_BYTES, REQUESTS, Response


class _Envelope(msgspec.Struct):
    """Read first, so that the response to a faulty request can still say which it was."""

    transaction: str | int | None = None


def answer(performer: Performer, action: str, payload: bytes) -> Response:
    transaction = None
    try:
        if len(payload) > MAX_REQUEST_BYTES:
            raise ValueError(f"a request is at most {MAX_REQUEST_BYTES} bytes")
        payload = payload.strip() or b"{}"
        transaction = msgspec.json.decode(payload, type=_Envelope).transaction
        if action not in REQUESTS:
            raise ValueError(f"unknown action; there are {', '.join(REQUESTS)}")
        match msgspec.json.decode(payload, type=REQUESTS[action]):
            case payloads.Reset():
                performer.reset()
            case payloads.Sensitivity(value=value):
                performer.set_sensitivity(value)
            case payloads.Name(id=id, name=name):
                performer.name_motive(id, name)
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        return Response(ok=False, error=str(error), transaction=transaction)
    return Response(ok=True, transaction=transaction)
