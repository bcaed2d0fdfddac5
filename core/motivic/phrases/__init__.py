"""Lines are cut into segments and phrases.

arrival -> segmenter (Wilder, 3 and 4) -> live model -> hindsight model -> regrouping (Wilder, 5)

`stage` holds a `tracker` for each line, which runs the segmenter and, for a melody, a `phraser`
and an `ending`. Where the player has more than a tune, `accompanied` has the last word.
"""

from motivic.phrases.stage import Phrases, PhraseSettings

__all__ = ["PhraseSettings", "Phrases"]
