"""Reads what happened live from a take's log, checks it, and puts it on the file's own clock."""

import logging
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from motivic import Config, events, midi
from motivic.commands import Command
from motivic_stream.midi.files import MidiReader
from motivic_stream.storage.growing_midi import TICKS_PER_SECOND
from motivic_stream.storage.take_log import (
    Cue,
    Cued,
    Found,
    LogEntry,
    Obeyed,
    Settings,
    Tally,
    read_log,
)

log = logging.getLogger(__name__)

MOST_MOTIVES = 10_000
LARGEST_NUMBER = 1e10
ROUNDING = 0.001
"""Seconds by which an event may have rounded a time."""
SAME_ONSETS = 0.005
"""Seconds by which the sum of a take's onsets may differ from its tally."""
SHORTEST_ABSENCE = 0.1
LARGEST_BUDGET = 64


class TimedCommand(NamedTuple):
    t: float
    command: Command


@dataclass
class Take:
    """What happened live, in order of time."""

    config: Config
    cues: list[Cue] = field(default_factory=list)
    found: list[events.Motive | events.Forgotten] = field(default_factory=list)
    commands: list[TimedCommand] = field(default_factory=list)


def read_take(path: Path) -> Take | None:
    """None, with a warning, unless the file's log is sound and fits its notes."""
    try:
        entries = read_log(reader := MidiReader(path))
        return _take(entries, reader) if entries else None
    except ValueError as error:
        log.warning("%s is analysed afresh, since its live cues are unfit: %s", path, error)
        return None


def with_notes(
    event: events.Motive, change: Callable[[events.Occurrence], events.Occurrence]
) -> events.Motive:
    """Each of its occurrences is changed, and an earlier one that is left with no note goes."""
    pairs = zip(event.earlier, event.hearings, strict=True)
    heard = [(notes, how) for old, how in pairs if (notes := change(old))]
    earlier, hearings = zip(*heard, strict=True) if heard else ((), ())
    return replace(event, notes=change(event.notes), earlier=earlier, hearings=hearings)


def _take(entries: list[LogEntry], messages: MidiReader) -> Take:
    settings = entries[0]
    if not isinstance(settings, Settings):
        raise ValueError("they do not begin with the settings")
    take, tally = Take(_bounded(settings.config)), Tally()
    for entry in entries:
        match entry:
            case Cued(event):
                cue = _rebased(event, settings.start)
                if not isinstance(cue, events.Motive) or cue.notes:
                    take.cues.append(cue)
            case Found(events.Motive() as motive):
                take.found.append(_rebased_motive(motive, settings.start))
            case Found(forgotten):
                take.found.append(forgotten)
            case Obeyed(t, command):
                take.commands.append(TimedCommand(_since(settings.start, t), command.unpack()))
            case Tally():
                tally = entry
    if len({event.id for event in take.found}) > MOST_MOTIVES:
        raise ValueError(f"they tell of over {MOST_MOTIVES:,} motives")
    if not _fits(tally, messages):
        raise ValueError("the notes have been edited since")
    return take


def _fits(tally: Tally, messages: MidiReader) -> bool:
    notes, own = ((t, message[1]) for t, message in messages if midi.is_note_on(message)), Tally()
    for onset, pitch in islice(notes, min(tally.notes, sys.maxsize)):
        own = own.after(onset, pitch)
    same_notes = (own.notes, own.pitches) == (tally.notes, tally.pitches)
    return same_notes and abs(own.onsets - tally.onsets) < SAME_ONSETS


def _bounded(config: Config) -> Config:
    """Without those values with which a small file could keep the analysis busy for ever."""
    miner, usual = config.miner, Config().miner
    budget = min(miner.budget or LARGEST_BUDGET, LARGEST_BUDGET)
    return replace(
        config,
        miner=replace(miner, budget=budget, window=miner.window or usual.window),
        leave_after=max(config.leave_after, SHORTEST_ABSENCE),
        idle_reset=config.idle_reset and max(config.idle_reset, SHORTEST_ABSENCE),
    )


def _rebased(event: Cue, start: float) -> Cue:
    """What came before the take's start is left out. Raises ValueError for what cannot be."""
    match event:
        case events.Motive():
            return _rebased_motive(event, start)
        case events.Expectation():
            expected = _notes_since(start, event.expected)
            event = replace(event, expected=expected, end=_since(start, event.end))
        case events.Cycle():
            event = replace(event, notes=_notes_since(start, event.notes))
        case events.Section(earlier=float(earlier)) if earlier > start - ROUNDING:
            event = replace(event, since=_since(start, event.since), earlier=_since(start, earlier))
        case events.Section():
            event = replace(event, since=_since(start, event.since), earlier=None)
    return replace(event, t=_since(start, event.t))


def _rebased_motive(event: events.Motive, start: float) -> events.Motive:
    if not (0 <= event.salience <= 1 and 0 <= event.count < LARGEST_NUMBER):
        raise ValueError("a motive's salience or count is out of range")
    event = replace(event, t=_since(start, event.t), expected=_notes_since(start, event.expected))
    return with_notes(event, partial(_notes_since, start))


def _notes_since(start: float, notes: events.Occurrence) -> events.Occurrence:
    kept = tuple(
        [(_since(start, onset), pitch) for onset, pitch in notes if onset > start - ROUNDING]
    )
    if not all(0 <= pitch < 128 for _, pitch in kept):
        raise ValueError("a pitch is out of range")
    return kept


def _since(start: float, t: float) -> float:
    """To the tick, as the take's messages are timed."""
    if max(abs(start), abs(t)) > LARGEST_NUMBER:
        raise ValueError("a time is out of range")
    return max(0, round((t - start) * TICKS_PER_SECOND)) / TICKS_PER_SECOND
