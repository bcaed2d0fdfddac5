"""Lines are cut into segments and phrases.

step -> segmenter (Wilder, 3 and 4) -> live model -> hindsight model -> regrouping (Wilder, 5)
"""

from motivic.phrases.stage import Phrases, PhraseSettings

__all__ = ["PhraseSettings", "Phrases"]
