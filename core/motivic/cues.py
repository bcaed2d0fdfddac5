"""The cue policy: which of the motive stage's events reach listeners.

It only reads events, so it cannot change what is learnt. An occurrence that is held back is listed
later, among the `earlier` ones of the motive's next cue.

At the default rate, 19.5 cues can be saved up. A player who has just had 10 of them gets another
only for a motive with a salience of 0.51 or more, and is back to needing none 8 s later.
"""

from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from msgspec.structs import replace

from motivic import events
from motivic.align.match import TOGETHER
from motivic.events import LATEST_CUE, Event, Hearing, Occurrence
from motivic.moment import SAME_ONSET
from motivic.motives import MotiveSettings

# For each player. A burst is allowed only as far as its motives are salient.
DISCOVERIES_A_MINUTE = 3.0
DISCOVERY_BURST = 16.0
BURST_SECONDS = 15.0
"""Cues that went unused are saved up for this long."""
BEGUN_SALIENCE_FACTOR = 1.5
"""`begun` needs more, since it commits to a second cue that closes it."""
TAIL_SHARE = 0.15
"""A new motive may overlap this much of the last one that was cued. If it overlaps more, it is held
back while it has come only twice, or if it runs on past the end of a named one."""
LONG_WAIT_FACTOR = 1.7
"""An ostinato with a wait this many times its usual one is a tune, played again and again."""
MOST_HELD_NOTES = 512
"""Of each motive's occurrences that have not been cued."""

WATCHED = frozenset([events.Motive, events.Expectation, events.Cycle, events.Forgotten])

type MotiveInLine = tuple[int, int, int | None]
"""A motive's id, channel and line."""


class Load(NamedTuple):
    """How many discoveries a player has lately had, and when that was counted."""

    discoveries: float
    t: float


class Cues:
    def __init__(
        self, settings: MotiveSettings, is_muted: Callable[[int], bool], dropped: Counter[str]
    ) -> None:
        self._settings, self._is_muted, self._dropped = settings, is_muted, dropped
        self._never_cued: set[int] = set()
        """Motives that have been discovered, but of which listeners do not know."""
        self._held: dict[int, list[tuple[Occurrence, Hearing]]] = {}
        self._begun: dict[MotiveInLine, events.Motive] = {}
        self._cycles: dict[int, events.Cycle] = {}
        self._loops: dict[tuple[int, int | None], float] = {}
        """By channel and line, since when an ostinato has run that is no tune."""
        self._spent: dict[int, float] = {}
        """By channel, the cues that it has lately had."""
        self._then = 0.0
        self._latest: dict[int, events.Motive] = {}
        """By channel, the last occurrence that was told of."""
        self._discoveries: dict[int, Load] = {}
        """By channel."""

    def admit(self, event: Event) -> Event | None:
        """What listeners are to get in the place of this event."""
        if type(event) not in WATCHED:
            return event
        if type(event) is events.Cycle:
            self._cycles[event.id] = event
            if event.phase == "ended":
                del self._cycles[event.id]
        match event:
            case events.Motive():
                return self._motive(event)
            case events.Expectation() if (event.id, event.channel, event.line) not in self._begun:
                return None
            case events.Cycle(phase="started") if not (event.chords or _is_a_tune(event)):
                self._loops[event.channel, event.line] = event.t
            case events.Cycle(phase="ended"):
                self._loops.pop((event.channel, event.line), None)
            case events.Forgotten():
                self._held.pop(event.id, None)
                if event.id in self._never_cued:
                    self._never_cued.remove(event.id)
                    return None
        return event

    def closing(self, t: float) -> list[Event]:
        """The events that would end all that listeners take to be under way."""
        return [
            *[
                replace(begun, t=t, phase="abandoned", expected=(), lengths=())
                for begun in self._begun.values()
            ],
            *[replace(cycle, t=t, phase="ended") for cycle in self._cycles.values()],
        ]

    def _motive(self, event: events.Motive) -> events.Motive | None:
        key = event.id, event.channel, event.line
        if event.phase == "discovered":
            self._never_cued.add(event.id)
        elif event.name:
            self._never_cued.discard(event.id)
        if event.phase == "begun":
            if (
                event.id in self._never_cued
                or self._is_muted(event.id)
                or not self._is_wanted(event)
            ):
                return None
            self._begun[key] = event
            return event
        was_begun = self._begun.pop(key, None) is not None
        if event.phase == "abandoned":
            return event if was_begun else None

        held = self._held.pop(event.id, []) + list(zip(event.earlier, event.hearings, strict=True))
        in_time = event.t - event.notes[-1][0] <= LATEST_CUE
        if in_time and not self._is_muted(event.id) and (was_begun or self._is_wanted(event)):
            phase = "discovered" if event.id in self._never_cued else "completed"
            self._never_cued.discard(event.id)
            self._latest[event.channel] = event
            earlier, hearings = zip(*held, strict=True) if held else ((), ())
            return replace(event, phase=phase, earlier=earlier, hearings=hearings)
        held.append((event.notes, Hearing(event.channel, event.variation)))
        while len(held) > 2 and sum([len(notes) for notes, _ in held]) > MOST_HELD_NOTES:
            del held[0]
        self._held[event.id] = held
        return replace(event, phase="abandoned") if was_begun else None

    def _is_wanted(self, event: events.Motive) -> bool:
        if event.name:
            return True
        in_loop = event.notes[0][0] > self._loops.get((event.channel, event.line), event.t)
        if self._settings.named_only or in_loop:
            return False
        return (
            self._may_introduce(event) if event.id in self._never_cued else self._can_afford(event)
        )

    def _may_introduce(self, event: events.Motive) -> bool:
        """Whether to tell of a motive for the first time. If not, its next return may be told."""
        if latest := self._latest.get(event.channel):
            start, end = latest.notes[0][0], latest.notes[-1][0]
            overlaps = start < event.notes[0][0] - TOGETHER < end - TAIL_SHARE * (end - start)
            straddles = latest.name and event.notes[-1][0] > end + TOGETHER
            if overlaps and (event.count <= 2 or straddles):
                return False
        load = self._discoveries.get(event.channel, Load(0.0, 0.0))
        recent = max(0.0, load.discoveries - (event.t - load.t) * DISCOVERIES_A_MINUTE / 60)
        if event.salience < recent / DISCOVERY_BURST or not self._can_afford(event):
            return False
        self._discoveries[event.channel] = Load(recent + 1, event.t)
        return True

    def _can_afford(self, event: events.Motive) -> bool:
        """The more cues a player has lately had, the more salient the next must be.

        The rate is shared equally among the players who are using it.
        """
        rate, channel, begun = self._settings.cue_rate, event.channel, event.phase == "begun"
        # As of the end of its chord, so that a cue which comes early costs no more and no less.
        now = max(event.t, event.notes[-1][0] + SAME_ONSET)
        earned = (now - self._then) * rate / (len(self._spent) or 1)
        self._spent = {c: spent - earned for c, spent in self._spent.items() if spent > earned}
        self._then, spent = now, self._spent.get(channel, 0.0)
        needed = spent * len(self._spent) / (BURST_SECONDS * rate)
        if event.salience < needed * (BEGUN_SALIENCE_FACTOR if begun else 1):
            self._dropped["cue_over_rate"] += 1
            return False
        self._spent[channel] = spent + 1 + begun
        return True


def _is_a_tune(cycle: events.Cycle) -> bool:
    onsets = [onset for onset, _ in cycle.notes]
    waits = [b - a for a, b in pairwise([*onsets, onsets[0] + cycle.seconds])]
    return max(waits) >= LONG_WAIT_FACTOR * max(median_low(waits), 0.3)
