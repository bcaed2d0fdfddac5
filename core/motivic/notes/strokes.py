"""Gathers each channel's notes into strokes: what it plays within one chord window."""

import math
from collections import Counter
from collections.abc import Callable, Iterable

from motivic import events
from motivic.note import Note


class Strokes:
    def __init__(
        self,
        window: float,
        channels: Iterable[int],
        closed: Callable[[list[Note], float], None],
        emit: events.Emit,
        dropped: Counter[str],
    ) -> None:
        self.deadline = math.inf
        self._window, self._channels = window, frozenset(channels)
        self._closed, self._emit, self._dropped = closed, emit, dropped
        self._open: dict[int, list[Note]] = {}
        """By channel, the oldest first."""

    def strike(self, note: Note) -> None:
        if note.channel not in self._channels:
            self._dropped["other_channel"] += 1
        elif not self._window:
            self._close([note], note.onset)
        elif stroke := self._open.get(note.channel):
            stroke.append(note)
        else:
            if not self._open:
                self.deadline = note.onset + self._window
            self._open[note.channel] = [note]

    def release(self, note: Note, t: float) -> None:
        """The release of a note that is still in an open stroke waits for that stroke."""
        stroke = self._open.get(note.channel)
        if stroke and note.onset >= stroke[0].onset and note in stroke:
            return
        if note.channel in self._channels:
            self._emit(
                events.Release(
                    t=t, channel=note.channel, line=note.line, onset=note.onset, pitch=note.pitch
                )
            )

    def fire(self, t: float) -> None:
        """Close the strokes whose windows have run out."""
        self.deadline = math.inf
        for channel, stroke in list(self._open.items()):
            if (closes := stroke[0].onset + self._window) > t:
                self.deadline = closes
                break
            del self._open[channel]
            self._close(stroke, t)

    def _close(self, stroke: list[Note], t: float) -> None:
        self._closed(stroke, t)
        for note in stroke:
            if note.end is not None:
                self.release(note, t)
