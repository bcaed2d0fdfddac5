"""The live view in the terminal: a line for each cue, and under them the tune being played."""

import os
import shutil
import sys
import time
from collections import deque
from collections.abc import Sequence

from motivic import Event, events
from motivic.tonality import Tonality
from motivic_stream.outputs.worker import Worker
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

DIM, PLAIN, ERASE_BELOW, LINE_UP = "\x1b[2m", "\x1b[0m", "\r\x1b[J", "\x1b[A\r"
COLOURS = tuple(f"\x1b[1;{code}m" for code in (34, 36, 35, 32, 33, 31))


class TerminalView(Worker[Event]):
    """Words and writes in a thread of its own, since a paused terminal or full pipe blocks."""

    OVERFLOW = "stalled"

    def __init__(self, descriptor: int = 1) -> None:
        super().__init__("terminal", limit=MAX_WAITING, grace=FLUSH_SECONDS)
        self._descriptor = descriptor
        self._redraws = os.isatty(descriptor) and os.environ.get("TERM") != "dumb"
        self._coloured = self._redraws and not os.environ.get("NO_COLOR")
        self._tune: deque[events.Note] = deque(maxlen=TUNE_NOTES)
        self._keys: dict[str, events.Key] = {}
        self._first_source: str | None = None
        self._several_sources = False

    def send(self, said: Sequence[Event]) -> None:
        for event in said:
            if self._redraws and type(event) is events.Note and event.line == 0:
                self._tune.append(event)
                self._waiting.set()
            elif _is_shown(event):
                self._put(event)

    def _work(self) -> None:
        closing = False
        while not closing:
            self._waiting.wait()
            # Pausing first gathers a burst, and lets the loop publish before this thread works.
            time.sleep(REDRAW_SECONDS)
            text = "".join(map(self._line, self._take(0)))
            closing = self._finished
            if self._redraws:
                text = ERASE_BELOW + text + ("" if closing else self._tune_line())
            try:
                write_fully(self._descriptor, text)
            except OSError:
                self._count("closed")

    def _line(self, event: Event) -> str:
        self._first_source = self._first_source or event.source
        self._several_sources |= event.source != self._first_source
        who = f"{printable(event.source)}  " if self._several_sources else ""
        if type(event) is events.Key:
            self._keys[event.source] = event
        title, detail = _describe(event, tonality(self._keys.get(event.source)))
        if isinstance(event, events.Played) and event.channel != 1:
            detail += f"  (channel {event.channel})"
        style = COLOURS[event.id % len(COLOURS)] if type(event) is events.Motive else DIM
        return f"{clock(event.t):>8}  {who}{self._styled(f'{title:<10}', style)}  {detail}\n"

    def _tune_line(self) -> str:
        """Drawn under the cursor, which leaves a clear line for the log."""
        if not (tune := self._tune.copy()):
            return ""
        channel, key = tune[-1].channel, tonality(self._keys.get(tune[-1].source))
        names = note_names([note.pitch for note in tune if note.channel == channel], key, channel)
        line = f"{clock(tune[-1].t):>8}  {names}"[: shutil.get_terminal_size().columns - 1]
        return f"\n{self._styled(line, DIM)}{LINE_UP}"

    def _styled(self, text: str, style: str) -> str:
        return f"{style}{text}{PLAIN}" if self._coloured else text


def write_fully(descriptor: int, text: str) -> None:
    """Not through sys.stdout or sys.stderr: a write stuck there would hold its lock at exit."""
    data = text.encode(sys.stdout.encoding, "replace")
    while data:
        data = data[os.write(descriptor, data) :]


def _is_shown(event: Event) -> bool:
    match event:
        case events.Boundary():
            return event.level == "phrase" and event.line == 0
        case events.Motive():
            return event.phase in ("discovered", "completed")
    return isinstance(
        event, events.Cycle | events.Key | events.Section | events.Marker | events.Summary
    )


def _describe(event: Event, key: Tonality) -> tuple[str, str]:
    match event:
        case events.Boundary():
            return "Phrase", f"begins on {note_names([event.pitch], key, event.channel)}"
        case events.Motive():
            news = "discovered" if event.phase == "discovered" else counted(event.count, "time")
            names = note_names([pitch for _, pitch in event.notes], key, event.channel, limit=8)
            detail = f"{news:<10}  {names}  {changes(event.variation)}"
            return motive_title(event.id, event.name), detail.rstrip()
        case events.Section():
            news = "new" if event.count == 1 else counted(event.count, "time")
            return section_title(event.id, event.name), f"{news:<10}  since {clock(event.since)}"
        case events.Marker():
            return "Marker", printable(f"{event.name}  ({event.piece})")
        case events.Key():
            return "Key", event.name
        case events.Cycle():
            size = f"{cycle_size(event)}, {counted(event.rounds, 'round')}"
            return "Ostinato", f"{event.phase:<10}  {size}  {' '.join(event.chords)}".rstrip()
    assert isinstance(event, events.Summary)
    return "End", f"{counted(event.notes_read, 'note')}, {counted(len(event.motives), 'motive')}"
