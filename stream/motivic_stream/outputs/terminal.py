"""The live view in the terminal: a line for each cue, and under them the tune being played."""

import os
import shutil
import time
from collections import deque
from collections.abc import Sequence

from motivic import Event, events
from motivic.catalog import Catalog
from motivic.tonality import Tonality
from motivic_stream.outputs.worker import Worker
from motivic_stream.process.console import can_redraw, write_fully
from motivic_stream.state import State
from motivic_stream.text import printable
from motivic_stream.wording import (
    changes,
    clock,
    counted,
    cycle_size,
    motive_title,
    note_names,
    section_title,
    tonality,
)

MAX_WAITING = 1000
"""Cues kept for a terminal that has stopped reading. Older ones are dropped and counted."""
REDRAW_SECONDS = 0.05
FLUSH_SECONDS = 1.0
TUNE_NOTES = 12
MOST_TALLIED = 20
SURE_BEAT, TEMPO_CHANGE, TEMPO_SECONDS = 0.5, 0.15, 15.0
"""A tempo gets a line if its beat is this sure, and it is this far and this long from the last."""

DIM, PLAIN, ERASE_BELOW, LINE_UP = "\x1b[2m", "\x1b[0m", "\r\x1b[J", "\x1b[A\r"
COLOURS = tuple(f"\x1b[1;{code}m" for code in (34, 36, 35, 32, 33, 31))


class TerminalView(Worker[tuple[Event, bool]]):
    """Words and writes in a thread of its own, since a paused terminal or full pipe blocks."""

    OVERFLOW = "stalled"

    def __init__(self, descriptor: int = 1) -> None:
        super().__init__("terminal", limit=MAX_WAITING, grace=FLUSH_SECONDS)
        self._descriptor = descriptor
        self._redraws = can_redraw(descriptor)
        self._coloured = self._redraws and not os.environ.get("NO_COLOR")
        self._tune: deque[events.Note] = deque(maxlen=TUNE_NOTES)
        self._keys: dict[str, events.Key] = {}
        self._beats: dict[str, events.Beat] = {}
        self._tempo_lines: dict[str, events.Beat] = {}
        self._chords: dict[str, str | None] = {}
        self._drums: dict[tuple[str, int], bool] = {}
        """Whether each source's channel is a drum part, as its latest note said."""
        self._catalogs: dict[str, Catalog] = {}
        self._first_source: str | None = None
        self._several_sources = False

    def send(self, batch: Sequence[Event]) -> None:
        for event in batch:
            if type(event) is events.Note:
                self._drums[event.source, event.channel] = event.drum
                if self._redraws and event.line == 0:
                    self._tune.append(event)
                    self._waiting.set()
            elif type(event) is events.Chord:
                self._chords[event.source] = event.name
            elif type(event) is events.Beat:
                self._beats[event.source] = event
                if _is_new_tempo(event, self._tempo_lines.get(event.source)):
                    self._tempo_lines[event.source] = event
                    self._put((event, False))
            elif _is_shown(event):
                channel = event.channel if isinstance(event, events.Played) else 0
                self._put((event, self._drums.get((event.source, channel), False)))

    def retain(self, source: str, state: State) -> None:
        if isinstance(state, Catalog):
            self._catalogs[source] = state

    def _work(self) -> None:
        closing = False
        while not closing:
            self._waiting.wait()
            # Pausing first gathers a burst, and lets the loop publish before this thread works.
            time.sleep(REDRAW_SECONDS)
            text = "".join(self._line(*cue) for cue in self._take(0))
            closing = self._finished
            if self._redraws:
                text = ERASE_BELOW + text + ("" if closing else self._tune_line())
            try:
                write_fully(self._descriptor, text)
            except OSError:
                self._count("closed")

    def _line(self, event: Event, drum: bool) -> str:
        self._first_source = self._first_source or event.source
        self._several_sources |= event.source != self._first_source
        who = f"{printable(event.source)}  " if self._several_sources else ""
        if type(event) is events.Key:
            self._keys[event.source] = event
        if type(event) is events.Summary:
            title, detail = "End", _tally(event, self._catalogs.get(event.source, Catalog()))
        else:
            title, detail = _describe(event, tonality(self._keys.get(event.source)), drum)
        if isinstance(event, events.Played) and event.channel != 1:
            detail += f"  (channel {event.channel})"
        style = COLOURS[event.id % len(COLOURS)] if type(event) is events.Motive else DIM
        return f"{clock(event.t):>8}  {who}{self._styled(f'{title:<10}', style)}  {detail}\n"

    def _tune_line(self) -> str:
        """Drawn under the cursor, which leaves a clear line for the log."""
        if not (tune := self._tune.copy()):
            return ""
        channel, key = tune[-1].channel, tonality(self._keys.get(tune[-1].source))
        pitches = [note.pitch for note in tune if note.channel == channel]
        names = note_names(pitches, key, tune[-1].drum)
        beat, chord = self._beats.get(tune[-1].source), self._chords.get(tune[-1].source)
        pulse = f"{beat.bpm:3.0f} bpm {beat.number or ''}" if beat else ""
        line = f"{clock(tune[-1].t):>8}  {pulse:<10}  {chord or '':<10}  {names}"
        line = line[: shutil.get_terminal_size().columns - 1]
        return f"\n{self._styled(line, DIM)}{LINE_UP}"

    def _styled(self, text: str, style: str) -> str:
        return f"{style}{text}{PLAIN}" if self._coloured else text


def _is_shown(event: Event) -> bool:
    match event:
        case events.Boundary():
            return event.level == "phrase" and event.line == 0
        case events.Motive():
            return event.phase in ("discovered", "completed")
    return isinstance(
        event, events.Cycle | events.Key | events.Section | events.Marker | events.Summary
    )


def _is_new_tempo(beat: events.Beat, last: events.Beat | None) -> bool:
    return beat.confidence >= SURE_BEAT and (
        last is None
        or (abs(beat.bpm / last.bpm - 1) > TEMPO_CHANGE and beat.t > last.t + TEMPO_SECONDS)
    )


def _describe(event: Event, key: Tonality, drum: bool) -> tuple[str, str]:
    match event:
        case events.Boundary():
            return "Phrase", f"begins on {note_names([event.pitch], key, drum)}"
        case events.Motive():
            news = "discovered" if event.phase == "discovered" else counted(event.count, "time")
            names = note_names([pitch for _, pitch in event.notes], key, drum, limit=8)
            detail = f"{news:<10}  {names}  {changes(event.variation)}"
            return motive_title(event.id, event.name), detail.rstrip()
        case events.Section():
            news = "new" if event.count == 1 else counted(event.count, "time")
            return section_title(event.id, event.name), f"{news:<10}  since {clock(event.since)}"
        case events.Marker():
            return "Marker", printable(f"{event.name}  ({event.piece})")
        case events.Key():
            return "Key", event.name
        case events.Beat():
            return "Tempo", f"{event.bpm:.0f} beats a minute"
    assert isinstance(event, events.Cycle)
    size = f"{cycle_size(event)}, {counted(event.rounds, 'round')}"
    return "Ostinato", f"{event.phase:<10}  {size}  {' '.join(event.chords)}".rstrip()


def _tally(summary: events.Summary, catalog: Catalog) -> str:
    """The catalog's counts, which include the occurrences that were not cued."""
    motives = sorted([m for m in catalog.motives if not m.into], key=lambda m: (not m.name, m.id))
    lines = [f"{counted(summary.notes_read, 'note')}, {counted(len(motives), 'motive')}"]
    lines += [f"{motive_title(m.id, m.name):<10}  {counted(m.count, 'time')}" for m in motives]
    if len(motives) > MOST_TALLIED:
        lines[1 + MOST_TALLIED :] = [f"and {len(motives) - MOST_TALLIED} more"]
    return f"\n{'':10}".join(lines)
