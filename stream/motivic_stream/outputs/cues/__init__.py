"""Cues for show software: one table of rules for MIDI and OSC, the default OSC, and MIDI clock."""

import logging
from collections import defaultdict
from collections.abc import Iterator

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
    return [
        *_osc_outputs(config, [rule for rule in rules if rule.osc]),
        *_midi_outputs(config, [rule for rule in rules if not rule.osc]),
    ]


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
