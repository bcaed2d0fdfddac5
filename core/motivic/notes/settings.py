"""How messages are taken for notes."""

from typing import Annotated, Literal

from msgspec import Meta

from motivic.settings import Settings

type Channel = Annotated[int, Meta(ge=1, le=16)]


class NoteSettings(Settings, frozen=True):
    double_trigger: Annotated[float, Meta(ge=0, le=0.2)] = 0.03
    """A key struck again within this many seconds is still the same note."""
    longest_note: Annotated[float, Meta(ge=1, le=3600)] = 60.0
    """Seconds after which the analysis takes a note's key or pedal to be stuck."""
    drum_channels: tuple[Channel, ...] = (10,)
    """Channels whose keys are pads, not pitches."""
    mpe: Literal["auto", "lower", "upper"] = "auto"
    """The MPE zone that takes all 16 channels; `auto` waits for a configuration message."""
    one_player: bool = False
    """Whether all the channels are one instrument's, as a guitar's strings are."""
