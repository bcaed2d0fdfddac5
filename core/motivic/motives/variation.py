"""Says how an occurrence differs from its motive's first."""

from collections.abc import Callable
from itertools import pairwise
from statistics import mode

from motivic.align import Match
from motivic.align.steps import JITTER_SECONDS, alike
from motivic.events import Variation
from motivic.motives.motive import Motive

SAME_RHYTHM = 1.3
"""The ratio by which a wait may differ from what the tempo asks."""
NEARLY = 0.75
"""What a note is worth to the similarity if it is only a semitone, or some octaves, off."""

STEPS_AGREE: dict[str, Callable[[int, int], bool]] = {
    "interval": lambda a, b: a == b,
    "diatonic_interval": alike,
    "contour": lambda a, b: a * b > 0 or a == b,
}


def variation(motive: Motive, match: Match, added: int, size: int) -> Variation:
    """Against the motive's first `size` notes. `added` notes came between those that match."""
    written = [motive.notes[place] for place in match.places]
    played = [(heard.onset, heard.pitch) for heard in match.notes]
    shifts = [b[1] - a[1] for a, b in zip(written, played, strict=True)]
    was, now = written[-1][0] - written[0][0], match.end - match.start
    tempo, transposition = was / now if was and now else 1.0, mode(shifts)
    kept = []
    if not added and len(played) == size:
        steps = list(zip(_steps(written), _steps(played), strict=True))
        if not motive.model.drum:
            kept += ["pitch"] * (not any(shifts))
            for name, agree in STEPS_AGREE.items():
                kept += [name] * all(agree(a, b) for (_, a), (_, b) in steps)
        ratios = [(b + JITTER_SECONDS) / (a / tempo + JITTER_SECONDS) for (a, _), (b, _) in steps]
        kept += ["rhythm"] * all(1 / SAME_RHYTHM < ratio < SAME_RHYTHM for ratio in ratios)
    offs = [abs(shift - transposition) for shift in shifts]
    right = sum([1 if not off else NEARLY * (off % 12 <= 1) for off in offs])
    return Variation(
        transposition=transposition,
        tempo=round(tempo, 3),
        ornament=added - (size - len(played)),
        dimensions=tuple(kept),
        similarity=round(right / (size + added / 2), 3),
    )


def _steps(notes: list[tuple[float, int]]) -> list[tuple[float, int]]:
    """Each wait and interval."""
    return [(b[0] - a[0], b[1] - a[1]) for a, b in pairwise(notes)]
