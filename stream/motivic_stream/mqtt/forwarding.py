"""What `motivic forward` sends over MQTT."""

from typing import Annotated

import msgspec
from msgspec import Meta

from motivic_stream.state import Input

MAX_PACKET_BYTES = 65_536
MAX_PACKET_MESSAGES = 256
MAX_MESSAGE_BYTES = 32


type Seconds = Annotated[float, Meta(ge=0, le=1e10)]
type Run = Annotated[str, Meta(max_length=64)]
type Count = Annotated[int, Meta(ge=0, le=2**53)]
type ForwardedMessage = tuple[
    Seconds,
    Annotated[
        list[Annotated[int, Meta(ge=0, le=255)]], Meta(min_length=1, max_length=MAX_MESSAGE_BYTES)
    ],
]
"""Seconds on the sender's clock, and one whole MIDI message."""


class Packet(msgspec.Struct, frozen=True, kw_only=True):
    """MIDI messages from `motivic forward`, on `motivic/<source>/midi`.

    `seq` is the number of messages that this `run` had before them, so a gap counts a loss.
    """

    run: Run
    seq: Count
    messages: Annotated[list[ForwardedMessage], Meta(min_length=1, max_length=MAX_PACKET_MESSAGES)]


class Heartbeat(msgspec.Struct, frozen=True, kw_only=True):
    """From `motivic forward`, on `motivic/<source>/heartbeat`, so that a rest differs from a hold.

    This `run` had sent `seq` messages by the time `t`, and will beat again before `until`. In
    its last, the two times are the same.
    """

    run: Run
    seq: Count
    t: Seconds
    until: Seconds
    input: Input
