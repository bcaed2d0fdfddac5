"""The settings of the motive stage."""

from typing import Annotated

from msgspec import Meta

from motivic.settings import Settings


class MotiveSettings(Settings, frozen=True):
    enabled: bool = True
    catalog_size: Annotated[int, Meta(ge=1, le=4096)] = 1000
    """How many discovered motives are known at once. Named ones are kept besides."""
    frozen: bool = False
    """Whether the catalog stays as it is: nothing is discovered, and nothing forgotten."""
    cue_rate: Annotated[float, Meta(gt=0, le=1000)] = 1.3
    """The most cues a second, in the long run. The less salient give way first."""
    named_only: bool = False
    """Whether only named motives are cued. The others are still learnt."""
    variants: bool = True
    """Whether an occurrence may have wrong or missing notes."""
    sections: bool = True
    """Whether long repeats become motives, listed with their accompaniment."""
