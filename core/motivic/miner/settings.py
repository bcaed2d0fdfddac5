"""The miner's settings. With None for each limit, it finds every closed pattern."""

from typing import Annotated

from msgspec import Meta

from motivic.descriptions import select
from motivic.settings import Settings


class MinerSettings(Settings, frozen=True):
    dimensions: tuple[str, ...] = ("interval", "diatonic_interval", "contour", "rhythm")
    window: Annotated[int, Meta(ge=256, le=65536)] | None = 2048
    """How many notes of lines are remembered."""
    budget: Annotated[int, Meta(ge=1, le=1024)] | None = 12
    """How many constructs are kept for each note."""
    short_term: Annotated[int, Meta(ge=0, le=1024)] | None = 32
    """Only within this many notes may weak steps, such as contour, follow one another."""
    cycles: bool = True
    ornament: Annotated[int, Meta(ge=0, le=32)] = 3
    """The most notes that a connection leaps over; 0 keeps to the surface."""

    def __post_init__(self) -> None:
        select(self.dimensions)
