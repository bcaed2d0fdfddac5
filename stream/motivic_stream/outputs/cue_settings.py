"""The `[midi_cues]` table: which cue goes out as which note or controller."""

from typing import Annotated, Literal, get_args

from msgspec import Meta

from motivic.events import Phase
from motivic.settings import Settings

Level = Literal["familiarity", "surprise", "progress", "density", "loudness"]
Trigger = Literal["segment", "phrase", "silence", "cycle", "marker", "section"]
type Number = Annotated[int, Meta(ge=0, le=127)]
type Channel = Annotated[int, Meta(ge=1, le=16)]


class CueRule(Settings, frozen=True, kw_only=True):
    """Sends the cue `on` as a note or a controller: of any source and name, or of those given."""

    on: Literal[Trigger, Phase, Level]
    note: Number | None = None
    controller: Number | None = None
    channel: Channel | None = None
    motive: str | None = None
    marker: str | None = None
    section: str | None = None
    source: str | None = None

    def __post_init__(self) -> None:
        if (self.note is None) == (self.controller is None):
            raise ValueError("a rule needs either `note` or `controller`")
        if self.on in get_args(Level) and self.controller is None:
            raise ValueError(f"`{self.on}` is a steady value, so it needs `controller`")
        if self.motive is not None and self.on not in get_args(Phase):
            raise ValueError(f"`motive` goes with a motive's phase, not with `{self.on}`")
        for kind, name in (("marker", self.marker), ("section", self.section)):
            if name is not None and self.on != kind:
                raise ValueError(f'`{kind}` goes with `on = "{kind}"`, not with `{self.on}`')


class CueSettings(Settings, frozen=True, kw_only=True):
    port: str | None = None
    """The MIDI output's name; "" makes a virtual port, and with none no cues are sent."""
    channel: Channel = 1
    length: Annotated[float, Meta(gt=0, le=60)] = 0.1
    """Seconds that a trigger stays on."""
    rules: tuple[CueRule, ...] = (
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
