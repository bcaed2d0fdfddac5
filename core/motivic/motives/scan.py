"""Wilder's scan (5.5): the occurrences of a new motive, and its variants, in what is remembered."""

from collections.abc import Iterable, Iterator
from itertools import islice
from math import inf

from motivic.align import Alignment, Heard, Match, Model, take_run
from motivic.align.model import OUTLINE_NOTES, outline
from motivic.motives.motive import Motive
from motivic.motives.player import Player

MOST_STARTS = 6
"""From how many of its notes a motive's outline is sought."""
MOST_PLACES = 8
"""In each voice."""


def scan(
    motive: Motive, known: list[Match], players: Iterable[Player], *, variants: bool
) -> list[Match]:
    """Its further occurrences, among all the notes, that began before the first of those known."""
    until = known[0].start if known else inf
    found, tried = list[Match](), {heard for match in known for heard in match.notes}
    for player in players:
        for place, run in _likely_runs(motive.model, player):
            if run[-2] in tried or run[0].onset >= until:
                continue
            cell = take_run(motive.model, place, run, variants=variants)
            alignment = Alignment(motive.model, cell, variants=variants, whole=True)
            alignment.follow(player.history)
            alignment.look_back(player.history)
            match = alignment.match()
            tried.update(match.notes)
            if motive.is_played(match) and not any(map(match.coincides, known + found)):
                found.append(match)
    return found


def _likely_runs(model: Model, player: Player) -> Iterator[tuple[int, list[Heard]]]:
    size = min(OUTLINE_NOTES, len(model))
    voices = [player.tune, *[voice for line, voice in player.voices.items() if line]]
    for place in range(min(MOST_STARTS, len(model) - size + 1) if player.drum == model.drum else 0):
        shape = outline(model.pitches[place : place + size], drum=model.drum)
        for voice in voices:
            for at in islice(voice.find(shape, len(voice)), MOST_PLACES):
                if model.keeps_pace(place, run := voice.heard[at : at + size]):
                    yield place, run
