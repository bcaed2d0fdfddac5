"""Everything that an analyzer can be told to do. Over MQTT, each is a request's payload."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta


class Request(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """What every command has. The response repeats `transaction`."""

    transaction: str | int | None = None


class Reset(Request, frozen=True, kw_only=True):
    """Forget all but the named motives and sections. The payload may be empty."""


class Undo(Request, frozen=True, kw_only=True):
    """Bring back what the latest reset forgot. The payload may be empty."""


class Sensitivity(Request, frozen=True, kw_only=True):
    """Set the phrase sensitivity; a higher `value` gives more phrases."""

    value: Annotated[float, Meta(ge=0, le=1)]


class Name(Request, frozen=True, kw_only=True):
    """Name a motive or a section in the catalog, which is then never forgotten."""

    id: int
    name: Annotated[str, Meta(max_length=100, pattern=r"\S")]
    of: Literal["motive", "section"] = "motive"


class Locate(Request, frozen=True, kw_only=True):
    """Say where the player is about to play: at a `marker`, or `at` so many seconds into the file.

    Without a `piece`, it is in the one that is being played, or else the first.
    """

    piece: str | None = None
    marker: str | None = None
    at: Annotated[float, Meta(ge=0)] = 0.0


Command = Reset | Sensitivity | Name | Locate | Undo
