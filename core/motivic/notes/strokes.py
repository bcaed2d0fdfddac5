"""Gathers each channel's notes into strokes: what it plays within one chord window, or one roll.

Notes that were not meant, and those of a layer, are announced with no line and go no further.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from motivic import events
from motivic.moment import LONGEST_DOUBT
from motivic.note import Note
from motivic.notes.doubling import Doubling
from motivic.notes.rolls import Rolls
from motivic.notes.single_notes import SingleNotes
from motivic.notes.touch import Touch


class _Player(NamedTuple):
    touch: Touch
    rolls: Rolls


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
        self._window, self._closed, self._emit, self._dropped = window, closed, emit, dropped
        self._players = {channel: _Player(Touch(), Rolls(window)) for channel in channels}
        self._single_notes = SingleNotes(window)
        self._doubling = Doubling()
        self._open: dict[int, list[Note]] = {}
        self._closes: dict[int, float] = {}
        """Each by channel, the oldest first."""

    def strike(self, note: Note, now: float) -> bool:
        """Returns whether the note is left waiting for the rest of its stroke."""
        channel = note.channel
        if channel not in self._players:
            self._dropped["other_channel"] += 1
            return False
        stroke = self._open.setdefault(channel, [])
        stroke.append(note)
        self._doubling.strike(note)
        self._closes[channel] = closes = self._when_complete(stroke)
        self.deadline = min(self._closes.values())
        if closes <= note.onset:
            self._close(channel, now)
        return closes > note.onset

    def release(self, note: Note, t: float) -> None:
        """The release of a note that is still in an open stroke waits for that stroke."""
        if note.channel in self._players and note not in self._open.get(note.channel, ()):
            self._emit(
                events.Release(
                    t=t, channel=note.channel, line=note.line, onset=note.onset, pitch=note.pitch
                )
            )
            if not note.drum:
                self._players[note.channel].touch.release(note)

    def fire(self, t: float) -> None:
        """Close the stroke that is due first."""
        self._close(min(self._closes, key=self._closes.__getitem__), t)

    def _when_complete(self, stroke: list[Note]) -> float:
        note = stroke[-1]
        touch, rolls = self._players[note.channel]
        alone = self._single_notes.is_alone(note)
        planned = self._closes.get(note.channel, note.onset + self._window)
        note.doubtful = self._doubling.has_leader(note.channel)
        if note.drum:
            return planned
        doubt = touch.strike(note)
        note.doubtful |= bool(doubt) or touch.is_soft(note)
        clear = [each for each in stroke if not touch.is_faint(each)]
        if not clear:
            return stroke[0].onset + LONGEST_DOUBT
        if clear[-1] is not note:
            return planned
        closes = rolls.closes(clear, planned)
        if alone and not note.doubtful:
            closes = note.onset
        return max(closes, clear[0].onset + doubt)

    def _close(self, channel: int, t: float) -> None:
        del self._closes[channel]
        self.deadline = min(self._closes.values(), default=math.inf)
        stroke, (touch, rolls) = self._open.pop(channel), self._players[channel]
        ended = [note for note in stroke if note.end is not None]
        if self._doubling.is_layer(stroke, self._open.values(), t):
            meant = []
        else:
            meant = stroke if stroke[0].drum else touch.meant(stroke)
        if meant:
            rolls.hear(meant)
        for note in stroke:
            if note not in meant:
                self._emit(note.announcement(t))
        if meant:
            self._closed(meant, t)
        for note in ended:
            self.release(note, t)
