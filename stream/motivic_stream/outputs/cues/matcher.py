"""Finds the rules that each event sets off, for MIDI and OSC alike."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from msgspec.structs import replace

from motivic import Event, events
from motivic_stream.outputs.cues.rules import CUES, LEVELS, CueRule

FULL_DENSITY = 20.0
"""Notes a second at which the value of `density` is 1."""
REARM = 0.9
"""The share of `above` to which a level must fall to fire again, or it would flutter."""
CUED_EVENTS = frozenset(CUES.values())


class Firing(NamedTuple):
    rule: CueRule
    event: Event
    value: float
    """The cue's strength, or the level, from 0 to 1."""
    holder: Hashable = None
    """What keeps the cue on, until its `Release`. With none, it is over at once."""


class Release(NamedTuple):
    holder: Hashable


@dataclass(eq=False, slots=True)
class Watch:
    """A rule, and what it remembers."""

    rule: CueRule
    wanted: dict[str, Any]
    levels: dict[tuple[str, int], float] = field(default_factory=dict)
    """By source and channel."""
    risen: set[str | None] = field(default_factory=set)
    """The sources whose level is above the rule's; None is all of them together."""

    def fits(self, event: Event) -> bool:
        return all(getattr(event, name) == value for name, value in self.wanted.items())


class Matcher:
    def __init__(self, rules: Iterable[CueRule]) -> None:
        self._watches: dict[str, list[Watch]] = defaultdict(list)
        for rule in rules:
            self._watches[rule.on].append(Watch(rule, rule.wanted_fields()))

    def hear(self, event: Event) -> Iterator[Firing | Release]:
        if type(event) not in CUED_EVENTS:
            return
        match event:
            case events.Boundary():
                yield from self._fire(event.level, event, event.strength)
            case events.Motive(phase="begun"):
                yield from self._fire("begun", event, event.salience, _holder(event))
            case events.Motive():
                yield Release(_holder(event))
                yield from self._fire(event.phase, event, event.salience)
            case events.Cycle(phase="started"):
                yield from self._fire("cycle", event, holder=_holder(event))
            case events.Cycle(phase="ended"):
                yield Release(_holder(event))
            case events.Presence(present=True):
                yield from self._fire("presence", event, holder=(event.source, event.type))
            case events.Presence():
                yield Release((event.source, event.type))
                yield from self._fire("absence", event)
            case events.Levels():
                for level in LEVELS:
                    for watch in self._fitting(level, event):
                        yield from _follow_level(watch, event)
            case events.Cycle(phase="changed") | events.Chord(root=None):
                pass
            case _:
                yield from self._fire(event.type, event)

    def _fitting(self, cue: str, event: Event) -> Iterator[Watch]:
        return (watch for watch in self._watches[cue] if watch.fits(event))

    def _fire(
        self, cue: str, event: Event, value: float = 1.0, holder: Hashable = None
    ) -> Iterator[Firing]:
        return (Firing(watch.rule, event, value, holder) for watch in self._fitting(cue, event))


def _follow_level(watch: Watch, event: events.Levels) -> Iterator[Firing | Release]:
    """Of several players, the highest counts, or the value would jump about."""
    rule, player = watch.rule, (event.source, event.channel)
    watch.levels[player] = getattr(event, rule.on)
    if not watch.levels[player]:
        del watch.levels[player]
    source = event.source if "{source}" in f"{rule.osc}{rule.args}" else None
    level = max((v for (its, _), v in watch.levels.items() if source in (None, its)), default=0.0)
    value = min(1.0, level / FULL_DENSITY if rule.on == "density" else level)
    highest = replace(event, **{rule.on: level})
    if rule.above is None:
        yield Firing(rule, highest, value)
    elif level > rule.above and source not in watch.risen:
        watch.risen.add(source)
        yield Firing(rule, highest, value, watch)
    elif level <= REARM * rule.above and source in watch.risen:
        watch.risen.remove(source)
        yield Release(watch)


def _holder(event: events.Motive | events.Cycle) -> Hashable:
    return event.source, event.type, event.id, event.channel, event.line
