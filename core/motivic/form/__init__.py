"""Says which section the music is in, as it unfolds: A A B A C A.

All that is played goes on a `tape`. `search` finds the earlier music that is being played again,
and `changes` finds where new music is divided. From those, the `stage` cuts the tape into
statements of sections, which the `repertoire` keeps.
"""

from motivic.form.repertoire import Repertoire
from motivic.form.stage import Form

__all__ = ["Form", "Repertoire"]
