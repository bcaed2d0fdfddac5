"""Finds something known among all the notes that a player plays.

A `model` is what is sought, and a `history` what has been played. `openings` says where an
`alignment` of the two is worth starting, `steps` scores it note by note, and a `match` is its
result. Evidence is in nats: the log of how much likelier the notes are if the model is being played
than by chance. `texture` does the same for a whole piece, chord by chord.
"""

from motivic.align.alignment import Alignment, match_of
from motivic.align.history import Heard, History
from motivic.align.match import Match
from motivic.align.model import Model
from motivic.align.openings import Openings
from motivic.align.steps import take_run

__all__ = ["Alignment", "Heard", "History", "Match", "Model", "Openings", "match_of", "take_run"]
