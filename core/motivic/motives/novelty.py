"""How far the known motives account for a candidate, and which of them it would take over."""

from bisect import bisect_left, bisect_right
from collections import Counter
from operator import attrgetter

from motivic.align import Heard, Match
from motivic.align.match import TOGETHER
from motivic.motives.candidate import MOSTLY, PEER_SIZE_RATIO, WHOLLY
from motivic.motives.motive import LONGEST_THEME, Motive
from motivic.motives.player import Ensemble, Find

ONSET = attrgetter("onset")


def novelty(ensemble: Ensemble, runs: list[list[Heard]], size: int) -> int:
    """How many more occurrences there are than any one known theme accounts for."""
    taken, around = 0, set[tuple[Motive, float]]()
    for run in runs:
        start, end = run[0].onset, run[-1].onset
        finds = ensemble.finds(run[0].note.channel, start, end)
        taken += _is_taken(run, size, finds)
        if 2 * taken >= len(runs):
            return 0
        around |= {
            (find.motive, find.start)
            for find in finds
            if size < len(find.motive.notes) <= LONGEST_THEME
            and find.overlap(start, end) > MOSTLY * (end - start)
        }
    return len(runs) - max(taken, *Counter([motive for motive, _ in around]).values(), 0)


def own_evidence(ensemble: Ensemble, first: list[Heard], match: Match) -> float:
    """That of a return, less that of a known motive which makes up most of the first hearing.

    Otherwise, any known motive would carry with it whatever happened to follow it twice.
    """
    size = len(first)
    cores = [
        {place for place, heard in enumerate(first) if find.start <= heard.onset <= find.end}
        for find in ensemble.finds(first[0].note.channel, first[0].onset, first[-1].onset)
        if len(find.motive) < size <= LONGEST_THEME
    ]
    core = max([core for core in cores if 2 * len(core) > size], key=len, default=set[int]())
    return sum([g for k, g in zip(match.places, match.gains, strict=True) if k not in core])


def parts(ensemble: Ensemble, whole: Motive, matches: list[Match]) -> list[Motive]:
    """Those that have only ever been heard within it. A passage leaves its themes as they are."""
    inside = Counter(
        find.motive
        for match in matches
        for find in ensemble.players[match.channel].finds(match.start, match.end)
        if find.overlap(match.start, match.end) >= MOSTLY * (find.end - find.start)
    )
    smallest = LONGEST_THEME if len(whole) > LONGEST_THEME else 0
    return [
        part
        for part, count in inside.items()
        if smallest < len(part) < len(whole)
        and part.count <= min(count, len(matches))
        and not part.is_fixed
    ]


def twins(ensemble: Ensemble, motive: Motive, matches: list[Match]) -> list[Motive]:
    """Those of about its size that were found in the same places as most of these matches."""
    alongside = Counter(
        find.motive
        for match in matches
        for find in ensemble.players[match.channel].finds(match.start, match.end)
        if find.overlap(match.start, match.end)
        >= MOSTLY * max(find.end - find.start, match.end - match.start)
    )
    return [
        other
        for other, count in alongside.items()
        if 2 * count >= len(matches)
        and PEER_SIZE_RATIO <= len(other) / len(motive) <= 1 / PEER_SIZE_RATIO
        and not (other is motive or other.is_fixed)
    ]


def _is_taken(run: list[Heard], size: int, finds: list[Find]) -> bool:
    """Whether a run is mostly known motives of its own size, or one motive over and over."""
    start, end = run[0].onset, run[-1].onset
    by_motive: dict[Motive, list[Find]] = {}
    for find in finds:
        by_motive.setdefault(find.motive, []).append(find)
    peers = []
    for motive, rounds in by_motive.items():
        if PEER_SIZE_RATIO * (length := len(motive.notes)) <= size:
            peers += rounds * (PEER_SIZE_RATIO * size <= length)
            enough = len(rounds) > 1 and size * MOSTLY <= len(rounds) * length
            if enough and _covered(run, rounds) >= WHOLLY:
                return True
    if size > LONGEST_THEME:  # by its edges, since another player may have told the same passage
        slack = (1 - MOSTLY) * (end - start)
        return any(abs(find.start - start) + abs(find.end - end) < slack for find in finds)
    return _covered(run, peers) >= MOSTLY


def _covered(run: list[Heard], finds: list[Find]) -> float:
    """The share of its notes that lie within them."""
    inside: set[int] = set()
    for start, end, _ in finds:
        first = bisect_left(run, start - TOGETHER, key=ONSET)
        inside.update(range(first, bisect_right(run, end + TOGETHER, key=ONSET)))
    return len(inside) / len(run)
