"""The analysis's settings: one table for each stage, declared beside that stage."""

from typing import Annotated

from msgspec import Meta

from motivic.lines import LineSettings
from motivic.miner import MinerSettings
from motivic.motives import MotiveSettings
from motivic.notes import NoteSettings
from motivic.phrases import PhraseSettings
from motivic.settings import Settings


class Config(Settings, frozen=True):
    notes: NoteSettings = NoteSettings()
    lines: LineSettings = LineSettings()
    miner: MinerSettings = MinerSettings()
    phrases: PhraseSettings = PhraseSettings()
    motives: MotiveSettings = MotiveSettings()
    levels_rate: Annotated[float, Meta(ge=0, le=60)] = 4.0
    """`levels` events a second while someone plays; 0 sends none."""
    leave_after: Annotated[float, Meta(gt=0)] = 30.0
    """Seconds without a note after which the player has left, or `idle_reset` if that is less."""
    idle_reset: Annotated[float, Meta(ge=0)] = 0.0
    """Seconds without a note after which what visitors have added is forgotten; 0 is never."""
