"""Everything that an analyzer can be told to do, over MQTT, from the page or by a plugin."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from motivic.events import Occurrence

type Title = Annotated[str, Meta(max_length=100, pattern=r"\S")]


class Request(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """What every command has. The response repeats `transaction`."""

    transaction: str | int | None = None


class Edit(Request, frozen=True, kw_only=True):
    """A command about the one motive or section with this `id`."""

    id: int
    of: Literal["motive", "section"] = "motive"


class Name(Edit, frozen=True, kw_only=True):
    """Name a motive or a section in the catalog, which is then never forgotten by itself."""

    name: Title


class Mute(Edit, frozen=True, kw_only=True):
    """Stop cueing a motive or a section, or cue it again. It is still recognised and counted."""

    muted: bool = True


class Merge(Edit, frozen=True, kw_only=True):
    """Cue a motive or a section as the one that it is merged `into`. Null parts them again."""

    into: int | None


class Forget(Edit, frozen=True, kw_only=True):
    """Take a motive or a section out of the catalog, with all that is merged into it."""


class Teach(Request, frozen=True, kw_only=True):
    """Learn a named motive: these `notes`, or the tune that was played `since` and `until` then.

    With no `since`, it is the last thing played. With no `channel`, it is the busiest player's.
    """

    name: Title
    since: float | None = None
    until: float | None = None
    channel: Annotated[int, Meta(ge=1, le=16)] | None = None
    notes: Occurrence = ()


class Freeze(Request, frozen=True, kw_only=True):
    """Keep the catalog as it is, or let it change again. The payload may be empty."""

    frozen: bool = True


class Reset(Request, frozen=True, kw_only=True):
    """Forget all but the named and the muted motives and sections. The payload may be empty."""


class Undo(Request, frozen=True, kw_only=True):
    """Bring back what the latest `forget` or `reset` took. The payload may be empty."""


class Sensitivity(Request, frozen=True, kw_only=True):
    """Set the phrase sensitivity; a higher `value` gives more phrases."""

    value: Annotated[float, Meta(ge=0, le=1)]


class Locate(Request, frozen=True, kw_only=True):
    """Say where the player is about to play: at a `marker`, or `at` so many seconds into the file.

    Without a `piece`, it is in the one that is being played, or else the first.
    """

    piece: str | None = None
    marker: str | None = None
    at: Annotated[float, Meta(ge=0)] = 0.0


Command = Reset | Sensitivity | Name | Mute | Merge | Forget | Teach | Freeze | Undo | Locate
