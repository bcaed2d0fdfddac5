"""Turns events into OSC messages: the default ones, and those of the cue rules. No socket."""

import logging
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import quote

from motivic import Event, events
from motivic_stream.mqtt.topics import BASE, topic
from motivic_stream.outputs.cues.matcher import Firing, Matcher
from motivic_stream.outputs.cues.osc_arguments import arguments
from motivic_stream.outputs.cues.rules import LEVELS, PLACEHOLDER, Argument, CueRule, placeholders

log = logging.getLogger(__name__)

LEVEL_RULES = tuple(
    CueRule(on=level, osc=f"/{BASE}/{{source}}/levels/{level}", args=(f"{{{level}}}",))
    for level in LEVELS
)
"""An address for each level."""


class OscMessage(NamedTuple):
    address: str
    arguments: Sequence[Argument]


class OscMessages:
    def __init__(self, rules: Sequence[CueRule], *, defaults: bool) -> None:
        self._defaults = defaults
        self._matcher = Matcher([*LEVEL_RULES, *rules] if defaults else rules)
        self._spellings: dict[str, str] = {}

    def of(self, event: Event) -> Iterator[OscMessage]:
        if self._defaults and (values := arguments(event)) is not None:
            address = f"/{BASE}/{self._spelling(event.source)}/{event.type}"
            yield OscMessage(address, values)
            if isinstance(event, events.Motive | events.Section | events.Marker) and event.name:
                yield OscMessage(f"{address}/{_escaped(event.name)}", values)
        for found in self._matcher.hear(event):
            if isinstance(found, Firing):
                yield from self._by_rule(found)

    def forget(self, source: str) -> None:
        self._spellings.pop(source, None)

    def _by_rule(self, firing: Firing) -> Iterator[OscMessage]:
        def part(placeholder: re.Match[str]) -> str:
            if placeholder[1] == "source":
                return self._spelling(firing.event.source)
            return _escaped(str(_field(firing, placeholder[1])))

        rule = firing.rule
        address = rule.osc or ""
        # With no name to put in, `/cue/{name}/start` would be `/cue//start`, which is a pattern.
        if all(_field(firing, name) != "" for name in PLACEHOLDER.findall(address)):
            given = ("{value}",) if rule.args is None and rule.is_steady else rule.args or ()
            values = [_filled(each, firing) if isinstance(each, str) else each for each in given]
            yield OscMessage(PLACEHOLDER.sub(part, address), values)

    def _spelling(self, source: str) -> str:
        """As in the topic, with `_` for what OSC forbids; escaped if another source has that."""
        if source not in self._spellings:
            spelling = re.sub(r"[^!-~]|[#*,?\[\]{}]", "_", topic(source, "").split("/")[1])
            if spelling in self._spellings.values():
                spelling = _escaped(source).replace("_", "%5F")
                log.warning("two sources look alike in OSC, so %r is %s there", source, spelling)
            self._spellings[source] = spelling
        return self._spellings[source]


def _escaped(name: str) -> str:
    """One part of an address, which is no pattern, and which no other name gives."""
    return quote(name, safe="")


def _filled(text: str, firing: Firing) -> Argument:
    """A placeholder that stands alone keeps its field's type."""
    if alone := PLACEHOLDER.fullmatch(text):
        return _field(firing, alone[1])
    return PLACEHOLDER.sub(lambda placeholder: str(_field(firing, placeholder[1])), text)


def _field(firing: Firing, name: str) -> Argument:
    """Null is -1 or an empty string, as in the default messages."""
    if name == "value":
        return float(firing.value)
    kind, value = placeholders(type(firing.event))[name], getattr(firing.event, name)
    if value is None:
        value = "" if kind is str else -1
    return kind(value)
