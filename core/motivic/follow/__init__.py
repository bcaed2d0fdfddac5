"""Follows a performance through a rehearsal or a score, and fires its markers.

The `programme` holds the pieces, `search` keeps the likeliest places in them, and the `stage` turns
the best of those into events.
"""

from motivic.follow.programme import Piece, Programme
from motivic.follow.stage import Follower

__all__ = ["Follower", "Piece", "Programme"]
