"""The `[input]` table, apart from the code so that reading it is quick."""

from typing import Annotated, Literal

from msgspec import Meta

from motivic.settings import Settings

Backend = Literal["auto", "alsa", "jack", "coremidi", "winmm"]
DEFAULT_VIRTUAL = "Motivic"


class InputSettings(Settings, frozen=True):
    ports: tuple[str, ...] = ()
    """The ports to listen to when the command line names none."""
    backend: Backend = "auto"
    """The MIDI system; `auto` takes the first that works, so ALSA before JACK."""
    max_rate: Annotated[int, Meta(ge=1)] = 10_000
    """Notes and pedal messages a second from one source; a MIDI cable carries 1,042."""
    max_sources: Annotated[int, Meta(ge=1)] = 64
    """Sources taken from a broker by one process."""
