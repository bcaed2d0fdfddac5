"""Cues for show software: one table of rules for MIDI and OSC, the default OSC, and MIDI clock."""

import logging
from collections import defaultdict
from collections.abc import Iterator
lazy from difflib import get_close_matches

from motivic_stream.outputs import Output
lazy from motivic_stream.config import Config
lazy from motivic_stream.outputs.cues.beat_clock import BeatClock
lazy from motivic_stream.outputs.cues.board import CueBoard
lazy from motivic_stream.outputs.cues.midi import MidiOut, Sender
lazy from motivic_stream.outputs.cues.osc import Osc
lazy from motivic_stream.outputs.cues.rules import CueRule
lazy from motivic_stream.outputs.cues.settings import DEFAULT_MIDI_RULES

log = logging.getLogger(__name__)


def cue_outputs(config: Config) -> list[Output]:
    """One for each OSC receiver and each MIDI port."""
    rules = [*(config.midi_cues.rules or ()), *config.cues]
    _warn_of_idle_rules(config, rules)
    return [
        *_osc_outputs(config, [rule for rule in rules if rule.osc]),
        *_midi_outputs(config, [rule for rule in rules if not rule.osc]),
    ]


def _warn_of_idle_rules(config: Config, rules: list[CueRule]) -> None:
    """A name may still be given by request, so only one that is nearly a known one is a slip."""
    if not config.follow and any(rule.on == "marker" for rule in config.cues):
        log.warning("rules on `marker` need a piece to follow: give `follow`, or --follow")
    for name in {rule.motive for rule in rules if rule.motive} - config.named_motives.keys():
        known = {each.casefold(): each for each in config.named_motives}
        for close in get_close_matches(name.casefold(), known, n=1, cutoff=0.8):
            log.warning("a rule is for the motive %r; did you mean %r?", name, known[close])


def _osc_outputs(config: Config, rules: list[CueRule]) -> Iterator[Output]:
    if not config.osc and any(rule.to is None for rule in rules):
        log.warning("some OSC rules have no receiver: give them `to`, or give --osc")
    for target in dict.fromkeys([*config.osc, *(rule.to for rule in rules if rule.to is not None)]):
        gets_all = target in config.osc
        own = [rule for rule in rules if rule.to == target or (gets_all and rule.to is None)]
        yield Osc(target, own, defaults=gets_all)


def _midi_outputs(config: Config, rules: list[CueRule]) -> Iterator[Output]:
    cues, clock = config.midi_cues, config.midi_clock
    # Cues and clock share a port of one name, since Windows opens it only once.
    senders: dict[str, list[Sender]] = defaultdict(list)
    if cues.port is not None:
        has_own = rules or cues.rules is not None
        senders[cues.port].append(CueBoard(rules if has_own else DEFAULT_MIDI_RULES, cues))
    elif rules:
        log.warning("the MIDI rules have no port: give `midi_cues.port`, or --midi-cues")
    if clock.port is not None:
        senders[clock.port].append(BeatClock(clock))
    return (MidiOut(port, own, config.input.backend) for port, own in senders.items())
