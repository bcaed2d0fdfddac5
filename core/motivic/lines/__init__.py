"""Notes become lines."""

import math
from collections import Counter
from collections.abc import Callable

from motivic import events
from motivic.note import Note
from motivic.settings import Settings


class LineSettings(Settings, frozen=True):
    chord_window: float = 0.035


class Lines:
    def __init__(
        self,
        settings: LineSettings,
        emit: events.Emit,
        hear: Callable[[Note, float], None],
        dropped: Counter[str],
    ) -> None:
        self.deadline = math.inf
        self._window, self._emit, self._hear = settings.chord_window, emit, hear
        self._chord: list[Note] = []

    def strike(self, note: Note) -> None:
        self._chord.append(note)
        self.deadline = min(self.deadline, note.onset + self._window)

    def release(self, n: Note, t: float) -> None:
        self._emit(events.Release(t=t, channel=n.channel, line=n.line, onset=n.onset, pitch=n.pitch))

    def fire(self, t: float) -> None:
        chord, self._chord, self.deadline = self._chord, [], math.inf
        for top in {n.channel: n for n in sorted(chord, key=lambda n: n.pitch)}.values():
            top.line = 0
        for n in chord:
            self._emit(
                events.Note(
                    t=t,
                    channel=n.channel,
                    line=n.line,
                    onset=n.onset,
                    pitch=n.pitch,
                    velocity=n.velocity,
                )
            )
            self._hear(n, t)

    def reset(self) -> None:
        pass
