"""Turns messages into moments, hands them to a row of stages, and runs everyone's timers."""

import math
from collections import Counter
from collections.abc import Callable, Sequence

from motivic.config import Config
from motivic.events import Emit
from motivic.moment import Moment
from motivic.note import Note
from motivic.notes import Channels, Keyboard, Receiver, Strokes
from motivic.stage import AbsenceStage, Stage


class Pipeline:
    """Its clock is passed in, and never runs backwards."""

    def __init__(
        self,
        config: Config,
        stages: Sequence[Stage],
        emit: Emit,
        dropped: Counter[str],
        system: Callable[[Sequence[int], float], None] = lambda message, t: None,
        channels: Channels | None = None,
    ) -> None:
        """`system` takes the system messages, such as MIDI clock."""
        self.now = self._played = 0.0
        window, heard = config.lines.chord_window, config.lines.channels
        self._strokes = Strokes(window, heard, self._hear, emit, dropped)
        channels = channels or Channels(config.notes)
        self.keyboard = Keyboard(config.notes, channels, self._strike, self._release, dropped)
        self._receiver = Receiver(self.keyboard, channels, system, dropped)
        self.use(stages)

    def use(self, stages: Sequence[Stage]) -> None:
        """Go on with other stages. Sounding notes and open strokes are kept."""
        self.stages = stages
        self._timed: tuple[Strokes | Keyboard | Stage, ...] = self._strokes, self.keyboard, *stages

    def feed(self, message: Sequence[int], t: float) -> None:
        """A message that was held up on its way keeps its time, though timers have run past it."""
        self.advance(t)
        if t > self._played:
            self._played = t
        self._receiver.feed(message, self._played)

    def advance(self, t: float) -> float:
        """Fire the timers that are due by `t`, each at its own time, and return the time now.

        Of two that are due at once, that of the earlier stage fires first.
        """
        while True:
            due, deadline = None, math.inf
            for timed in self._timed:
                if timed.deadline < deadline:
                    due, deadline = timed, timed.deadline
            if due is None or deadline > t:
                break
            if deadline > self.now:
                self.now = deadline
            due.fire(self.now)
        if t > self.now:
            self.now = t
        return self.now

    def next_deadline(self) -> float:
        return min([timed.deadline for timed in self._timed])

    def finish(self) -> None:
        """End the held notes, fire the music's timers at their own times, and close the stages."""
        self.keyboard.release_all(self.now)
        self._timed = tuple([each for each in self._timed if not isinstance(each, AbsenceStage)])
        while (deadline := self.next_deadline()) < math.inf:
            self.advance(deadline)
        self.close()

    def close(self) -> None:
        for stage in self.stages:
            stage.close(self.now)

    def _strike(self, note: Note) -> None:
        if self._strokes.strike(note, self.now):
            for stage in self.stages:
                stage.strike(note, self.now)

    def _release(self, note: Note) -> None:
        self._strokes.release(note, self.now)

    def _hear(self, stroke: list[Note], t: float) -> None:
        moment = Moment(t, stroke)
        for stage in self.stages:
            stage.hear(moment)
