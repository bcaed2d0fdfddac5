"""Patterns become the few motives that are worth a cue."""

from motivic.motives.catalog import Sheaves
from motivic.motives.motives import Motives
from motivic.motives.settings import MotiveSettings

__all__ = ["MotiveSettings", "Motives", "Sheaves"]
