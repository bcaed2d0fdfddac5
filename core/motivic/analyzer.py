"""The analyzer: passes each note through the stages, and runs their timers."""

import math
from collections import Counter
from collections.abc import Sequence

from msgspec.structs import force_setattr, replace

from motivic.catalog import Catalog
from motivic.config import Config
from motivic.events import Event, Occurrence
from motivic.levels import Levels
from motivic.lines import Lines
from motivic.miner import Miner
from motivic.motives import Motives, Sheaves
from motivic.note import Note
from motivic.notes import Keyboard
from motivic.phrases import Phrases
from motivic.summary import Collector
from motivic.timers import Alarm, Timers

LIVE_SUMMARY = 256
"""A live summary has this many boundaries, and about this many notes of each motive."""


class Analyzer:
    """Turns one source's MIDI messages into events. Time is always passed in, in seconds.

    The summary covers recent music only; pass `Collector()` for one of a whole piece.
    """

    def __init__(
        self,
        config: Config | None = None,
        *,
        source: str = "motivic",
        run: str = "",
        collector: Collector | None = None,
    ) -> None:
        self.source, self.run = source, run
        self.dropped: Counter[str] = Counter()
        """All that was ignored or cut, by cause."""
        self._config = config = config or Config()
        self._collector = collector or Collector(LIVE_SUMMARY)
        self._said: list[Event] = []
        self._seq = 0
        self._lines = Lines(config.lines, self._said.append, self._hear, self.dropped)
        self._keyboard = Keyboard(
            config.notes, self._lines.strike, self._lines.release, self.dropped
        )
        self._sheaves = Sheaves(config.motives, self._said.append)
        self._idle = Alarm(self._forget)
        self._timers = Timers()
        self._begin()

    @property
    def notes_read(self) -> int:
        return self._keyboard.notes_read

    def feed(self, message: Sequence[int], t: float) -> list[Event]:
        """Take one whole MIDI message."""
        self._keyboard.feed(message, self._timers.run(t))
        return self._flush()

    def advance(self, t: float) -> list[Event]:
        """Let time pass, and fire the timers that are due."""
        self._timers.run(t)
        return self._flush()

    def next_deadline(self) -> float | None:
        """When `advance` next has something to do."""
        deadline = self._timers.next_deadline()
        return None if deadline == math.inf else deadline

    def finish(self) -> list[Event]:
        """End the held notes, fire every timer at its own time, and sum up."""
        keyboard, timers = self._keyboard, self._timers
        keyboard.release_all(timers.now)
        # The end of the input is no idle visitor: what was learnt is there to be saved.
        timers.stages = tuple(stage for stage in timers.stages if stage is not self._idle)
        timers.run_all()
        self._phrases.finish(timers.now)
        said = self._flush()
        summary = self._collector.summary(timers.now, keyboard.notes_read, keyboard.last_onset)
        self._said.append(summary)
        return said + self._flush()

    def release_all(self, t: float) -> list[Event]:
        """End every sounding note, as when the input is lost."""
        self._keyboard.release_all(self._timers.run(t))
        return self._flush()

    def reset(self, t: float) -> list[Event]:
        """Forget all but the named motives."""
        self._forget(self._timers.run(t))
        return self._flush()

    def set_sensitivity(self, sensitivity: float) -> None:
        """From 0 to 1; higher gives more phrases."""
        if not 0 <= sensitivity <= 1:
            raise ValueError(f"the sensitivity must be from 0 to 1, not {sensitivity}")
        phrases = replace(self._config.phrases, sensitivity=sensitivity)
        self._config = replace(self._config, phrases=phrases)
        self._phrases.sensitivity = sensitivity

    def name_motive(self, id: int, name: str) -> None:
        """Name a known motive, which is then never forgotten. Raises ValueError if it cannot."""
        self._sheaves.name(id, name)

    def teach(self, name: str, notes: Occurrence, *, drum: bool = False) -> int:
        """Learn a motive from one line of notes, and return its id. Raises ValueError if unfit."""
        return self._sheaves.teach(name, notes, drum=drum)

    def catalog(self) -> Catalog:
        return self._sheaves.catalog()

    def restore(self, catalog: Catalog) -> None:
        """Take over an earlier run's catalog, before any note and before `teach`."""
        self._sheaves.restore(catalog)

    def _hear(self, note: Note, t: float) -> None:
        """The way of a note, once it is known which line it belongs to."""
        line = None
        if note.line is not None:
            line = self._miner.hear(note)
            self._phrases.hear(note, t)
        self._motives.hear(note, line, t)
        self._levels.hear(note, line, t)
        if self._config.idle_reset:
            self._idle.deadline = t + self._config.idle_reset

    def _begin(self) -> None:
        """Set up the stages that remember music."""
        config, emit = self._config, self._said.append
        self._miner = Miner(config.miner, self.dropped)
        self._phrases = Phrases(config.phrases, emit)
        memory = self._miner.memory
        self._motives = Motives(config.motives, memory, self._sheaves, emit, self.dropped)
        self._levels = Levels(config.levels_rate, memory, self._phrases.progress, emit)
        self._timers.stages = (
            self._lines,
            self._keyboard,
            self._phrases,
            self._motives,
            self._levels,
            self._idle,
        )

    def _forget(self, t: float) -> None:
        self._phrases.finish(t)
        self._motives.stop(t)
        self._levels.stop(t)
        self._sheaves.forget_unnamed(t)
        self._lines.reset()
        self._idle.deadline = math.inf
        self._begin()

    def _flush(self) -> list[Event]:
        said = self._said.copy()
        self._said.clear()
        for event in said:
            force_setattr(event, "source", self.source)
            force_setattr(event, "run", self.run)
            force_setattr(event, "seq", self._seq)
            self._seq += 1
            self._collector.add(event)
        return said
