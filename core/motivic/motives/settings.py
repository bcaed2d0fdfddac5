"""The settings of the motive stage."""

from typing import Annotated

from msgspec import Meta

from motivic.settings import Settings


class MotiveSettings(Settings, frozen=True):
    enabled: bool = True
    catalog_size: Annotated[int, Meta(ge=1, le=1024)] = 64
    """How many discovered motives are known at once. Named ones are kept besides."""
    cue_rate: Annotated[float, Meta(gt=0, le=1000)] = 1.3
    """The most cues a second, in the long run. The less salient give way first."""
    variants: bool = True
    """Whether an occurrence may have wrong, missing or added notes."""
    sections: bool = True
    """Whether long repeats are followed, and listed with their accompaniment."""
