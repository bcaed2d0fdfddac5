"""The `[midi_cues]` and `[midi_clock]` tables."""

from typing import Annotated

from msgspec import Meta

from motivic.settings import Settings
from motivic_stream.outputs.cues.rules import Channel, CueRule

DEFAULT_MIDI_RULES = (
    CueRule(on="phrase", note=36),
    CueRule(on="silence", note=37),
    CueRule(on="discovered", note=38),
    CueRule(on="begun", note=39),
    CueRule(on="completed", note=40),
    CueRule(on="cycle", note=41),
    CueRule(on="marker", note=42),
    CueRule(on="section", note=43),
    CueRule(on="familiarity", controller=102),
    CueRule(on="surprise", controller=103),
    CueRule(on="progress", controller=104),
    CueRule(on="density", controller=105),
    CueRule(on="loudness", controller=106),
)


class CueSettings(Settings, frozen=True, kw_only=True):
    port: str | None = None
    """The MIDI output's name; "" makes a virtual port, and with none no cues are sent."""
    channel: Channel = 1
    length: Annotated[float, Meta(gt=0, le=60)] = 0.1
    """Seconds that a trigger stays on."""
    rules: tuple[CueRule, ...] | None = None
    """Joined with `cues`. An empty list turns the default rules off."""


class ClockSettings(Settings, frozen=True, kw_only=True):
    port: str | None = None
    """The MIDI output's name; "" makes a virtual port, and with none no clock is sent."""
    source: str | None = None
    """Whose beat to follow; with none, the first to have one, until the clock stops."""
    stop_after: Annotated[float, Meta(ge=1)] = 2.0
    """Seconds that the clock runs on once the beats have stopped."""
