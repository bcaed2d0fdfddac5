"""Turns events into MIDI messages by the cue rules, and knows what is on. No port, no clock."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

from motivic import Event, events
from motivic.midi import CONTROLLER, NOTE_OFF, NOTE_ON, PROGRAM
from motivic_stream.outputs.cues.matcher import Firing, Matcher, Release
from motivic_stream.outputs.cues.midi import Message
from motivic_stream.outputs.cues.rules import CueRule
from motivic_stream.outputs.cues.settings import CueSettings

type Switch = tuple[int, int]
"""A note or a controller: its status byte and its number."""


class CueBoard:
    """A switch is on while it has a holder: a cue that lasts, or None for a trigger's pulse."""

    def __init__(self, rules: Sequence[CueRule], settings: CueSettings) -> None:
        self._rules, self._settings, self._matcher = rules, settings, Matcher(rules)
        self._holders: dict[Switch, dict[Hashable, float]] = {}
        self._levels: dict[Switch, dict[CueRule, int]] = defaultdict(dict)
        self._runs: dict[str, str] = {}
        self._unfinished: dict[Hashable, str] = {}
        """The motives and cycles that hold a switch, and the source of each."""

    @property
    def deadline(self) -> float:
        """When the next pulse ends."""
        ends = (end for holders in self._holders.values() for end in holders.values())
        return min(ends, default=math.inf)

    def hear(self, event: Event, now: float) -> Iterator[Message]:
        if self._runs.setdefault(event.source, event.run) != event.run:
            # The analysis has started afresh, and will never close what it had begun.
            self._runs[event.source] = event.run
            yield from self._let_go(*(h for h, s in self._unfinished.items() if s == event.source))
        for found in self._matcher.hear(event):
            if isinstance(found, Release):
                yield from self._let_go(found.holder)
            elif found.rule.is_steady:
                yield from self._set_level(found)
            elif found.rule.program is not None:
                yield PROGRAM | self._channel(found.rule), found.rule.program
            elif found.rule.value is not None:
                yield *self._switch(found.rule), found.rule.value
            else:
                yield from self._switch_on(found, now)

    def advance(self, now: float) -> Iterator[Message]:
        """End the pulses that are due."""
        for switch, holders in list(self._holders.items()):
            self._holders[switch] = {who: end for who, end in holders.items() if end > now}
            if not self._holders[switch]:
                del self._holders[switch]
                yield _off(switch)

    def opening(self) -> list[Message]:
        """Turn off every switch of the rules, which an unplug or a kill may have left on."""
        self._holders.clear()
        self._levels.clear()
        switched = (rule for rule in self._rules if rule.program is None and rule.value is None)
        return list(dict.fromkeys(_off(self._switch(rule)) for rule in switched))

    def closing(self) -> Iterator[Message]:
        return self.advance(math.inf)

    def _switch_on(self, firing: Firing, now: float) -> Iterator[Message]:
        rule, holder, switch = firing.rule, firing.holder, self._switch(firing.rule)
        if switch in self._holders:
            yield _off(switch)
        if holder and isinstance(firing.event, events.Motive | events.Cycle):
            self._unfinished[holder] = firing.event.source
        end = math.inf if holder else now + self._settings.length
        self._holders.setdefault(switch, {})[holder] = end
        if rule.note is None:
            yield *switch, 127  # A desk reads a controller as a button, which is down from 64.
        else:
            yield *switch, rule.velocity or max(1, _byte(firing.value))

    def _let_go(self, *leaving: Hashable) -> Iterator[Message]:
        for holder in leaving:
            self._unfinished.pop(holder, None)
            for holders in self._holders.values():
                holders.pop(holder, None)
        return self.advance(-math.inf)

    def _set_level(self, firing: Firing) -> Iterator[Message]:
        """Of several rules for one controller, the highest counts."""
        values = self._levels[switch := self._switch(firing.rule)]
        before = max(values.values(), default=0)
        values[firing.rule] = _byte(firing.value)
        if (highest := max(values.values())) != before:
            yield *switch, highest

    def _channel(self, rule: CueRule) -> int:
        return (rule.channel or self._settings.channel) - 1

    def _switch(self, rule: CueRule) -> Switch:
        if rule.note is not None:
            return NOTE_ON | self._channel(rule), rule.note
        return CONTROLLER | self._channel(rule), rule.controller or 0


def _off(switch: Switch) -> Message:
    status, number = switch
    return (status - NOTE_ON + NOTE_OFF if status < CONTROLLER else status), number, 0


def _byte(share: float) -> int:
    return round(127 * min(max(share, 0), 1))
