"""Turns events into MIDI messages by the cue rules, and knows what is on. No port, no clock."""

import math
from collections.abc import Hashable, Iterator
from typing import get_args

from motivic import Event, events
from motivic_stream.midi.codes import CONTROLLER, NOTE_OFF, NOTE_ON
from motivic_stream.outputs.cue_settings import CueRule, CueSettings, Level

FULL_DENSITY = 20.0
"""Notes a second at which the `density` controller is at its top."""
LEVELS: tuple[str, ...] = get_args(Level)

type Switch = tuple[int, int]
"""A note or a controller: its status byte and its number."""
type Message = tuple[int, int, int]
type Holder = tuple[Hashable, ...] | None
"""A motive or a cycle, with its source first; None is a trigger's pulse."""


class CueBoard:
    """A switch is on while it has a holder: a trigger's pulse, a motive under way or a cycle."""

    def __init__(self, settings: CueSettings) -> None:
        self._settings = settings
        self._holders: dict[Switch, dict[Holder, float]] = {}
        self._levels: dict[Switch, dict[Hashable, int]] = {}
        self._runs: dict[str, str] = {}

    @property
    def deadline(self) -> float:
        """When the next pulse ends."""
        ends = (end for holders in self._holders.values() for end in holders.values())
        return min(ends, default=math.inf)

    def hear(self, event: Event, now: float) -> Iterator[Message]:
        if self._runs.setdefault(event.source, event.run) != event.run:
            # The analysis has started afresh, and will never close what it had begun.
            self._runs[event.source] = event.run
            held = {who for holders in self._holders.values() for who in holders}
            yield from self._let_go(*(who for who in held if who and who[0] == event.source))
        match event:
            case events.Boundary():
                yield from self._switch_on(event, event.level, event.strength, now)
            case events.Silence():
                yield from self._switch_on(event, "silence", 1, now)
            case events.Motive(phase="begun"):
                yield from self._switch_on(event, "begun", event.salience, now, _holder(event))
            case events.Motive():
                yield from self._let_go(_holder(event))
                yield from self._switch_on(event, event.phase, event.salience, now)
            case events.Cycle(phase="started"):
                yield from self._switch_on(event, "cycle", 1, now, _holder(event))
            case events.Cycle(phase="ended"):
                yield from self._let_go(_holder(event))
            case events.Marker() | events.Section():
                yield from self._switch_on(event, event.type, 1, now)
            case events.Levels():
                yield from self._set_levels(event)

    def advance(self, now: float) -> Iterator[Message]:
        """End the pulses that are due; at infinity, all that is on."""
        for switch, holders in list(self._holders.items()):
            self._holders[switch] = {who: end for who, end in holders.items() if end > now}
            if not self._holders[switch]:
                del self._holders[switch]
                yield _off(switch)

    def clear(self) -> list[Message]:
        """Turn off every note and controller of the rules, whatever state they were left in."""
        self._holders.clear()
        self._levels.clear()
        return list(dict.fromkeys(_off(self._switch(rule)) for rule in self._settings.rules))

    def _switch_on(
        self, event: Event, cue: str, strength: float, now: float, holder: Holder = None
    ) -> Iterator[Message]:
        for switch in self._switches(event, cue):
            if switch in self._holders:
                yield _off(switch)
            end = math.inf if holder else now + self._settings.length
            self._holders.setdefault(switch, {})[holder] = end
            # A desk reads a controller as a button, which is down from 64.
            yield *switch, max(1, _byte(strength)) if switch[0] < CONTROLLER else 127

    def _let_go(self, *leaving: Holder) -> Iterator[Message]:
        for holders in self._holders.values():
            for holder in leaving:
                holders.pop(holder, None)
        return self.advance(-math.inf)

    def _set_levels(self, event: events.Levels) -> Iterator[Message]:
        for level in LEVELS:
            value = _byte(getattr(event, level) / (FULL_DENSITY if level == "density" else 1))
            for switch in self._switches(event, level):
                # Of several players, the highest counts, or the controller would jump about.
                players = self._levels.setdefault(switch, {})
                before = max(players.values(), default=0)
                players[event.source, event.channel] = value
                if not value:
                    del players[event.source, event.channel]
                if (highest := max(players.values(), default=0)) != before:
                    yield *switch, highest

    def _switches(self, event: Event, cue: str) -> Iterator[Switch]:
        name = getattr(event, "name", None)
        for rule in self._settings.rules:
            if (
                rule.on == cue
                and rule.source in (None, event.source)
                and {rule.motive, rule.marker, rule.section} <= {None, name}
            ):
                yield self._switch(rule)

    def _switch(self, rule: CueRule) -> Switch:
        channel = (rule.channel or self._settings.channel) - 1
        if rule.note is not None:
            return NOTE_ON | channel, rule.note
        return CONTROLLER | channel, rule.controller or 0


def _holder(event: events.Motive | events.Cycle) -> Holder:
    return event.source, event.type, event.id, event.channel, event.line


def _off(switch: Switch) -> Message:
    status, number = switch
    return (status - NOTE_ON + NOTE_OFF if status < CONTROLLER else status), number, 0


def _byte(share: float) -> int:
    return round(127 * min(max(share, 0), 1))
