"""Finds the key and the chord of all the pitched channels together.

`sound` weighs what is struck and held, `belief` follows key and chord in one filter over the
`tables` of both, and the `stage` announces them, and the `progressions` that repeat.
"""

from motivic.harmony.stage import Harmony

__all__ = ["Harmony"]
