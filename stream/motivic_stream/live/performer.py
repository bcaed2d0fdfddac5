"""One source in the live loop: its analyzer, that analyzer's timers, and its state."""

import asyncio
import logging
import math
from collections import Counter
from collections.abc import Callable, Sequence
from time import perf_counter
from typing import Any

from msgspec.structs import replace

from motivic import Analyzer, Event
from motivic.catalog import Catalog
from motivic.commands import Command
from motivic_stream.clock import StreamClock
from motivic_stream.live.fanout import Fanout
from motivic_stream.process.throttled_log import ThrottledLog
from motivic_stream.state import Controls, FollowedPiece, Input, Now, Programme, new_run
from motivic_stream.storage.recorder import Recorder

log = logging.getLogger(__name__)

ENTRIES_A_SECOND = 100
"""The catalog is published and saved whole, so a large one is refreshed less often."""
SAME_TEMPO = 0.02
"""The share by which the tempo may stray from the one that is retained."""


class Performer:
    def __init__(
        self,
        name: str,
        new_analyzer: Callable[[Catalog | None], Analyzer],
        clock: StreamClock,
        fanout: Fanout,
        recorder: Recorder | None,
    ) -> None:
        """`new_analyzer` goes on from a catalog or, given none, from the memory file."""
        self.name, self.clock = name, clock
        self.analyzer = new_analyzer(None)
        self.dropped: Counter[str] = Counter()
        """What was shed on the way to the analyzer, by cause."""
        self.worst_delay = 0.0
        """From when a message or a timer was due until the outputs had its events, of late."""
        self._new_analyzer, self._fanout, self._recorder = new_analyzer, fanout, recorder
        self._failures = ThrottledLog(log)
        self._input: Input | None = None
        self._finished = False
        self._published: int | None = None
        self._catalog: Catalog | None = None
        self._next_refresh = 0.0
        self._now: Now | None = None
        self._timer_for = math.inf
        self._timer: asyncio.TimerHandle | None = None
        self._loop = asyncio.get_running_loop()

    def feed(self, message: Sequence[int], t: float, arrived: float) -> None:
        """Take a message with its time on the stream's clock, and its arrival on the machine's."""
        self.clock.set(t)
        if self._recorder:  # a message may begin a new take, and the cues before it are the old's
            self._analyse(self.analyzer.advance, t)
            self._recorder.record(self.name, message, t)
        self._analyse(self.analyzer.feed, message, t)
        self.worst_delay = max(self.worst_delay, perf_counter() - arrived)

    def set_input(self, state: Input) -> None:
        if state == self._input:
            return
        if self._input and self._input.connected and not state.connected:
            self.release_all()
        self._input = state
        self._fanout.retain(self.name, state)

    def release_all(self) -> None:
        """End the held notes, whose releases may never come."""
        t = self.clock.now()
        self._analyse(self.analyzer.release_all, t)
        if self._recorder:
            self._recorder.release_all(self.name, t)

    def obey(self, command: Command) -> None:
        """Raises ValueError if the command cannot be carried out."""
        if self._finished:
            raise ValueError(f"{self.name!r} has stopped")
        now = self.clock.now()
        self._publish(self.analyzer.advance(now))  # first, in case the command is refused
        self._publish(self.analyzer.obey(command, now))
        if self._recorder:
            self._recorder.record_command(self.name, command, now)
        self.publish_catalog()
        self._publish_controls()

    def publish_state(self) -> None:
        """All of it, at the start."""
        pieces = [FollowedPiece(name=p.name, markers=tuple(p.marks)) for p in self.analyzer.pieces]
        self._fanout.retain(self.name, Programme(pieces=tuple(pieces)))
        self._publish_controls()
        self.publish_catalog()
        self._publish_now()

    def publish_catalog(self) -> None:
        """If it has changed."""
        if self._published != (revision := self.analyzer.catalog_revision):
            self._published, self._catalog = revision, self.analyzer.catalog()
            self._next_refresh = perf_counter() + self._catalog.size / ENTRIES_A_SECOND
            self._fanout.retain(self.name, self._catalog)

    def _publish_now(self) -> None:
        """If it has changed."""
        now, old = Now.of(self.analyzer), self._now
        if now.bpm and old and old.bpm and abs(now.bpm - old.bpm) < SAME_TEMPO * now.bpm:
            now = replace(now, bpm=old.bpm)
        if now != old:
            self._now = now
            self._fanout.retain(self.name, now)

    def refresh_catalog(self) -> None:
        if perf_counter() >= self._next_refresh:
            self.publish_catalog()

    def expect(self, t: float) -> None:
        """Say when the next message is due, so that no timer can run ahead of it."""
        self.clock.horizon = t
        self._set_timer()

    def finish(self) -> None:
        self._analyse(self._sum_up)
        self._finished = True
        self.publish_catalog()
        if self._recorder:
            self._recorder.end(self.name)

    def _sum_up(self) -> list[Event]:
        """Whoever has the summary has the last catalog too."""
        events = self.analyzer.finish()
        self.publish_catalog()
        return events

    def _publish_controls(self) -> None:
        config, undoable = self.analyzer.config, self.analyzer.undoable or Catalog()
        controls = Controls(
            sensitivity=config.phrases.sensitivity,
            frozen=config.motives.frozen,
            undo_motives=tuple([each.id for each in undoable.motives]),
            undo_sections=tuple([each.id for each in undoable.sections]),
        )
        self._fanout.retain(self.name, controls)

    def _analyse(self, step: Callable[..., list[Event]], *args: Any) -> None:
        if self._finished:
            return
        try:
            events = step(*args)
        except Exception:
            self._failures.warn(
                f"the analysis of {self.name!r} failed, and starts again", traceback=True
            )
            self.dropped["analysis_failures"] += 1
            events = self._restart()
        self._publish(events)

    def _restart(self) -> list[Event]:
        """Go on with all that was learnt or, if that is damaged too, all that was published."""
        self._published = None
        try:
            return self.analyzer.restart(new_run())
        except Exception:
            self.analyzer = self._new_analyzer(self._catalog)
            return []

    def _publish(self, events: list[Event]) -> None:
        if events:
            self._fanout.send(events)
        self._publish_now()
        self._set_timer()

    def _set_timer(self) -> None:
        deadline = self.analyzer.next_deadline()
        # A timer that is too early only looks again, which is cheaper than moving it each time.
        if deadline is not None and deadline <= self.clock.horizon and deadline < self._timer_for:
            if self._timer:
                self._timer.cancel()
            self._timer = self._loop.call_later(self.clock.seconds_until(deadline), self._fire)
            self._timer_for = deadline

    def _fire(self) -> None:
        self._timer, self._timer_for = None, math.inf
        deadline = self.analyzer.next_deadline()
        if deadline is not None and self.clock.has_reached(deadline):
            self._analyse(self.analyzer.advance, deadline)
            self.worst_delay = max(self.worst_delay, -self.clock.seconds_until(deadline))
        else:
            self._set_timer()
