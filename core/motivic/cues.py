"""The cue policy: which of the motive stage's events reach listeners.

It only reads events, so it cannot change what is learnt. An occurrence that is held back is told
later, among the `earlier` ones of the motive's next cue.
"""

from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from statistics import median_low

from msgspec.structs import replace

from motivic import events
from motivic.align.match import TOGETHER
from motivic.events import LATEST_CUE, Event, Hearing, Occurrence
from motivic.motives import MotiveSettings

NEWS_RATE, NEWS_BURST = 3.0, 16.0
"""New motives are told of at this many a minute, by player, and the salient in a burst of more."""
OVERLAP = 0.15
"""What has come only twice is no news if it begins before this share of the last cue is left.
Nor is anything that begins so in a named motive and runs on past its end."""
BURST = 15.0
"""Cues that went unused are saved up for this many seconds."""
FORETELLING = 1.5
"""How much more salience `begun` needs, since it commits to a second cue that closes it."""
BREATH = 1.7
"""An ostinato with a wait this many times its usual one is a tune, played again and again."""
MOST_HELD = 512
"""Notes of each motive's untold occurrences."""

Key = tuple[int, int, int | None]
"""A motive's id, channel and line."""


class Cues:
    def __init__(
        self, settings: MotiveSettings, is_muted: Callable[[int], bool], dropped: Counter[str]
    ) -> None:
        self._settings, self._is_muted, self._dropped = settings, is_muted, dropped
        self._untold: set[int] = set()
        """Motives that have been discovered, but of which listeners do not know."""
        self._held: dict[int, list[tuple[Occurrence, Hearing]]] = {}
        self._begun: dict[Key, events.Motive] = {}
        self._cycles: dict[int, events.Cycle] = {}
        self._loops: dict[tuple[int, int | None], float] = {}
        """By channel and line, since when an ostinato has run that is no tune."""
        self._spent: dict[int, float] = {}
        """By channel, the cues that it has lately had."""
        self._then = 0.0
        self._latest: dict[int, events.Motive] = {}
        """By channel, the last occurrence that was told of."""
        self._news: dict[int, tuple[float, float]] = {}
        """By channel, the new motives that it has lately told of, and when that was counted."""

    def admit(self, event: Event) -> Event | None:
        """What listeners are to get in the place of this event."""
        if type(event) is events.Cycle:
            self._cycles[event.id] = event
            if event.phase == "ended":
                del self._cycles[event.id]
        match event:
            case events.Motive():
                return self._motive(event)
            case events.Expectation() if (event.id, event.channel, event.line) not in self._begun:
                return None
            case events.Cycle(phase="started") if not (event.chords or _breathes(event)):
                self._loops[event.channel, event.line] = event.t
            case events.Cycle(phase="ended"):
                self._loops.pop((event.channel, event.line), None)
            case events.Forgotten():
                self._held.pop(event.id, None)
                if event.id in self._untold:
                    self._untold.remove(event.id)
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
            self._untold.add(event.id)
        elif event.name:
            self._untold.discard(event.id)
        if event.phase == "begun":
            if event.id in self._untold or self._is_muted(event.id) or not self._is_wanted(event):
                return None
            self._begun[key] = event
            return event
        was_begun = self._begun.pop(key, None) is not None
        if event.phase == "abandoned":
            return event if was_begun else None

        held = self._held.pop(event.id, []) + list(zip(event.earlier, event.hearings, strict=True))
        in_time = event.t - event.notes[-1][0] <= LATEST_CUE
        if in_time and not self._is_muted(event.id) and (was_begun or self._is_wanted(event)):
            phase = "discovered" if event.id in self._untold else "completed"
            self._untold.discard(event.id)
            self._latest[event.channel] = event
            earlier, hearings = zip(*held, strict=True) if held else ((), ())
            return replace(event, phase=phase, earlier=earlier, hearings=hearings)
        held.append((event.notes, Hearing(event.channel, event.variation)))
        while len(held) > 2 and sum([len(notes) for notes, _ in held]) > MOST_HELD:
            del held[0]
        self._held[event.id] = held
        return replace(event, phase="abandoned") if was_begun else None

    def _is_wanted(self, event: events.Motive) -> bool:
        if event.name:
            return True
        in_loop = event.notes[0][0] > self._loops.get((event.channel, event.line), event.t)
        if self._settings.named_only or in_loop:
            return False
        return self._is_news(event) if event.id in self._untold else self._can_afford(event)

    def _is_news(self, event: events.Motive) -> bool:
        """Whether to tell of a motive for the first time. If not, its next return may be told."""
        if latest := self._latest.get(event.channel):
            start, end = latest.notes[0][0], latest.notes[-1][0]
            overlaps = start < event.notes[0][0] - TOGETHER < end - OVERLAP * (end - start)
            straddles = latest.name and event.notes[-1][0] > end + TOGETHER
            if overlaps and (event.count <= 2 or straddles):
                return False
        news, then = self._news.get(event.channel, (0.0, 0.0))
        news = max(0.0, news - (event.t - then) * NEWS_RATE / 60)
        if event.salience < news / NEWS_BURST or not self._can_afford(event):
            return False
        self._news[event.channel] = news + 1, event.t
        return True

    def _can_afford(self, event: events.Motive) -> bool:
        """The more cues a player has lately had, the more salient the next must be.

        The rate is shared equally among the players who are using it.
        """
        rate, channel, begun = self._settings.cue_rate, event.channel, event.phase == "begun"
        earned = (event.t - self._then) * rate / (len(self._spent) or 1)
        self._spent = {c: spent - earned for c, spent in self._spent.items() if spent > earned}
        self._then, spent = event.t, self._spent.get(channel, 0.0)
        needed = spent * len(self._spent) / (BURST * rate)
        if event.salience < needed * (FORETELLING if begun else 1):
            self._dropped["cue_over_rate"] += 1
            return False
        self._spent[channel] = spent + 1 + begun
        return True


def _breathes(cycle: events.Cycle) -> bool:
    onsets = [onset for onset, _ in cycle.notes]
    waits = [b - a for a, b in pairwise([*onsets, onsets[0] + cycle.seconds])]
    return max(waits) >= BREATH * max(median_low(waits), 0.3)
