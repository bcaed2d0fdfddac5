"""How notes are shared out among lines."""

from typing import Annotated

from msgspec import Meta

from motivic.notes.settings import Channel
from motivic.settings import Settings


class LineSettings(Settings, frozen=True):
    chord_window: Annotated[float, Meta(ge=0, le=0.05)] = 0.035
    """Seconds to wait for the rest of a chord; 0 analyses each note at once."""
    max_lines: Annotated[int, Meta(ge=1, le=3)] = 3
    """1 follows a channel's melody, 2 its bass as well, and 3 an inner voice too."""
    split: Annotated[int, Meta(ge=0, le=127)] | None = None
    """The lowest key of the right hand: the melody stays from here up, and the bass below."""
    channels: Annotated[tuple[Channel, ...], Meta(min_length=1)] = tuple(range(1, 17))
    """The channels to listen to; for an MPE zone, its master."""
