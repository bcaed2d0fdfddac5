"""What travels over MQTT besides events and state: control, and forwarded MIDI."""

from typing import Annotated, TypeAlias

import msgspec
from msgspec import Meta

MAX_REQUEST_BYTES = 4096
MAX_PACKET_BYTES = 65_536
MAX_PACKET_MESSAGES = 256
MAX_MESSAGE_BYTES = 32


class Request(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Sent to `motivic/<source>/request/<action>`. The response repeats `transaction`."""

    transaction: str | int | None = None


class Reset(Request, frozen=True, kw_only=True):
    """Forget all but the named motives. The payload may be empty."""


class Sensitivity(Request, frozen=True, kw_only=True):
    """Set the phrase sensitivity; a higher `value` gives more phrases."""

    value: Annotated[float, Meta(ge=0, le=1)]


class Name(Request, frozen=True, kw_only=True):
    """Name a motive in the catalog, which is then never forgotten."""

    id: int
    name: Annotated[str, Meta(max_length=100, pattern=r"\S")]


class Response(msgspec.Struct, frozen=True, kw_only=True):
    """Sent to `motivic/<source>/response/<action>`. `error` says why a request was not `ok`."""

    ok: bool
    error: str | None = None
    transaction: str | int | None = None


REQUESTS: dict[str, type[Request]] = {"reset": Reset, "sensitivity": Sensitivity, "name": Name}

Timed: TypeAlias = tuple[
    Annotated[float, Meta(ge=0, le=1e10)],
    Annotated[
        list[Annotated[int, Meta(ge=0, le=255)]], Meta(min_length=1, max_length=MAX_MESSAGE_BYTES)
    ],
]
"""Seconds on the sender's clock, and one whole MIDI message."""


class Packet(msgspec.Struct, frozen=True, kw_only=True):
    """MIDI messages from `motivic forward`, on `motivic/<source>/midi`.

    `seq` is the number of messages that this `run` had before them, so a gap counts a loss.
    """

    run: Annotated[str, Meta(max_length=64)]
    seq: Annotated[int, Meta(ge=0, le=2**53)]
    messages: Annotated[list[Timed], Meta(min_length=1, max_length=MAX_PACKET_MESSAGES)]
