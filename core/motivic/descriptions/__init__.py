"""The notes of a voice are described along several dimensions (Lartillot, section 11.2.2)."""

from motivic.descriptions.describer import Describer
from motivic.descriptions.dimensions import DIMENSION_NAMES, DIMENSIONS, STRONG, Dimension, select

__all__ = ["DIMENSIONS", "DIMENSION_NAMES", "STRONG", "Describer", "Dimension", "select"]
