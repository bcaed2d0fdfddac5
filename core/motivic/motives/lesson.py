"""Finds the notes that a `teach` request means, and makes a motive of notes that were played."""

from collections.abc import Mapping
from itertools import pairwise
from math import inf

from motivic.align import Heard
from motivic.commands import Teach
from motivic.motives.motive import FEWEST_NOTES, LONGEST_THEME, Motive
from motivic.motives.player import Player
from motivic.note import LONGEST_HOLD

PAUSE = 1.0
"""Seconds of silence that set off what was just played from what came before."""
SHORTEST_PHRASE = 6


def lesson(command: Teach, players: Mapping[int, Player]) -> Motive:
    """Raises ValueError if the notes are no motive."""
    if command.notes:
        if (command.since, command.until, command.channel) != (None, None, None):
            raise ValueError("give either `notes`, or when they were played")
        return Motive(command.notes)
    since = -inf if command.since is None else command.since
    until = inf if command.until is None else command.until
    tunes = [
        tune
        for channel, player in players.items()
        if command.channel in (None, channel)
        and (tune := [heard for heard in player.tune.heard if since <= heard.onset <= until])
    ]
    if tunes and command.since is None:
        start = _last_played(max(tunes, key=lambda tune: tune[-1].onset))[0].onset
        tunes = [_last_played(tune) for tune in tunes if tune[-1].onset >= start]
    tunes = [tune for tune in tunes if len(tune) >= FEWEST_NOTES]
    if not tunes:
        raise ValueError(f"no tune of {FEWEST_NOTES} notes or more was heard in that time")
    return motive_of(max(tunes, key=lambda tune: (not tune[0].note.drum, len(tune))))


def motive_of(run: list[Heard]) -> Motive:
    """A key that is still down is taken to be held until the next."""
    notes = [heard.note for heard in run]
    waits = [b.onset - a.onset for a, b in pairwise(notes)]
    lengths = [
        wait if note.key_up is None else note.key_up - note.onset
        for note, wait in zip(notes, [*waits, waits[-1]], strict=True)
    ]
    motive = Motive(tuple([(n.onset, n.pitch) for n in notes]), lengths, drum=notes[0].drum)
    motive.channel = notes[0].channel
    return motive


def _last_played(tune: list[Heard]) -> list[Heard]:
    """Since the last pause or, if that is more than a theme ago, since the clearest boundary."""
    earliest = max(0, len(tune) - LONGEST_THEME)
    for first in reversed(range(earliest, len(tune))):
        if first == 0 or _is_pause(tune[first - 1], tune[first]):
            return tune[first:]
    firsts = range(len(tune) - SHORTEST_PHRASE, earliest - 1, -1)
    return tune[max(firsts, key=lambda first: tune[first].boundary) :]


def _is_pause(before: Heard, after: Heard) -> bool:
    silent_from = min(before.note.sounds_until(after.onset), before.onset + LONGEST_HOLD)
    return after.onset - silent_from >= PAUSE
