"""The arguments of each event's default OSC message. All but the names are numbers.

Times go out as delays, since a 32-bit float cannot hold the stream's clock after a few days.
"""

from typing import get_args

from motivic import Event, events
from motivic_stream.outputs.cues.rules import PHASES

BOUNDARIES = ("segment", "phrase")
CYCLE_PHASES = ("started", "changed", "ended")
MODES, TRIADS = get_args(events.Mode.__value__), get_args(events.Triad.__value__)
ACCOMPANIMENT = -1
WHOLE_SOURCE = 0, ACCOMPANIMENT
"""The channel and the line of an event that has neither."""


def arguments(event: Event) -> list[float | str] | None:
    """An event's OSC arguments, each always of one type; None if it is not sent."""
    rest: list[float | str]
    match event:
        case events.Note():
            rest = [event.pitch, event.velocity]
        case events.Release():
            rest = [event.pitch, float(event.t - event.onset)]
        case events.Boundary():
            rest = [BOUNDARIES.index(event.level), float(event.strength), event.pitch]
        case events.Silence():
            rest = [float(event.t - event.since)]
        case events.Ending():
            rest = [len(event.notes), float(event.t - event.notes[0][0])]
        case events.Motive():
            remaining = event.expected[-1][0] - event.t if event.expected else 0
            rest = [event.id, PHASES.index(event.phase), event.count, float(event.salience)]
            rest += [float(max(remaining, 0)), event.variation.transposition]
            rest += [float(event.variation.tempo), float(event.variation.similarity)]
        case events.Expectation():
            rest = [event.id, float(max(event.end - event.t, 0))]
        case events.Cycle():
            rest = [event.id, CYCLE_PHASES.index(event.phase), event.period, event.rounds]
        case events.Forgotten():
            rest = [event.id]
        case events.Levels():
            levels = event.familiarity, event.surprise, event.progress, event.density
            rest = [*map(float, levels), float(event.loudness)]
        case events.Beat():
            pulse = event.bpm, event.next - event.t, event.confidence
            return [*WHOLE_SOURCE, event.number or 0, *map(float, pulse)]
        case events.Key():
            mode = MODES.index(event.mode)
            return [*WHOLE_SOURCE, event.tonic, mode, float(event.confidence), event.name]
        case events.Chord():
            numbers = event.root, TRIADS.index(event.triad) if event.triad else None, event.bass
            return [*WHOLE_SOURCE, *[-1 if n is None else n for n in numbers], event.name or ""]
        case events.Section():
            how = float(event.t - event.since), event.transposition, float(event.tempo)
            return [*WHOLE_SOURCE, event.id, event.count, *how, event.name or ""]
        case events.Marker():
            return [*WHOLE_SOURCE, event.number, float(event.at), event.name, event.piece]
        case events.Position():
            values = event.at, event.tempo, event.confidence, event.next_in
            return [*WHOLE_SOURCE, *[-1.0 if value is None else float(value) for value in values]]
        case events.Presence():
            return [*WHOLE_SOURCE, int(event.present)]
        case _:
            return None
    return [event.channel, ACCOMPANIMENT if event.line is None else event.line, *rest]
