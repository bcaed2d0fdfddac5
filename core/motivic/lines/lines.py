"""Gathers each channel's notes into strokes, and passes them on once they have their lines."""

import math
from collections import Counter
from collections.abc import Callable
from itertools import pairwise

from motivic import events
from motivic.lines.drums import telling_pad
from motivic.lines.melody import Melody
from motivic.lines.part import INNER, MELODY, Part
from motivic.lines.settings import LineSettings
from motivic.note import Note

GRACE_OVERLAP = 0.015
"""Seconds by which notes may overlap and still be one after another, not a chord."""


class Lines:
    """A stroke is what a channel plays within one chord window: a chord, or a single note."""

    def __init__(
        self,
        settings: LineSettings,
        emit: events.Emit,
        hear: Callable[[Note, float], None],
        dropped: Counter[str],
        melody: Callable[[], Melody] = Melody,
    ) -> None:
        self.deadline = math.inf
        self._settings, self._window = settings, settings.chord_window
        self._channels = frozenset(settings.channels)
        self._emit, self._hear, self._dropped, self._melody = emit, hear, dropped, melody
        self._strokes: dict[int, list[Note]] = {}
        """The open ones by channel, the oldest first."""
        self._parts: dict[int, Part] = {}
        melody()  # Loads its model now, so that the first note does not wait for it.

    def strike(self, note: Note) -> None:
        if note.channel not in self._channels:
            self._dropped["other_channel"] += 1
        elif not self._window:
            self._close([note], note.onset)
        elif stroke := self._strokes.get(note.channel):
            stroke.append(note)
        else:
            if not self._strokes:
                self.deadline = note.onset + self._window
            self._strokes[note.channel] = [note]

    def release(self, note: Note, t: float) -> None:
        """The release of a note that is still in an open stroke waits for that stroke."""
        stroke = self._strokes.get(note.channel)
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
        for channel, stroke in list(self._strokes.items()):
            if (closes := stroke[0].onset + self._window) > t:
                self.deadline = closes
                break
            del self._strokes[channel]
            self._close(stroke, t)

    def reset(self) -> None:
        """Forget what was played. Open strokes still close."""
        self._parts.clear()

    def _close(self, stroke: list[Note], t: float) -> None:
        first = stroke[0]
        if first.drum:
            telling_pad(stroke).line = MELODY
        else:
            part = self._parts.get(first.channel)
            if part is None or part.is_stale(t):
                part = self._parts[first.channel] = Part(self._settings, self._melody())
            if first.key_up is not None and _is_a_run(stroke):
                for note in stroke:
                    part.assign([note])
            else:
                part.assign(stroke)
        for note in stroke:
            self._emit(
                events.Note(
                    t=t,
                    channel=note.channel,
                    line=note.line,
                    onset=note.onset,
                    pitch=note.pitch,
                    velocity=note.velocity,
                )
            )
        for note in sorted(stroke, key=_melody_last) if len(stroke) > 1 else stroke:
            self._hear(note, t)
        for note in stroke:
            if note.end is not None:
                self.release(note, t)


def _melody_last(note: Note) -> int:
    """Later stages know the whole chord by the time that they hear its melody note."""
    return -1 if note.line is None else INNER - note.line


def _is_a_run(stroke: list[Note]) -> bool:
    """Grace notes can be quick enough to share a window."""
    return all(
        a.key_up is not None and a.onset < b.onset and a.key_up <= b.onset + GRACE_OVERLAP
        for a, b in pairwise(stroke)
    )
