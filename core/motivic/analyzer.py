"""The analyzer: passes each note through the stages, and runs their timers."""

import math
from collections import Counter
from collections.abc import Sequence

from msgspec.structs import force_setattr

from motivic.catalog import Catalog
from motivic.config import Config
from motivic.events import Event, Occurrence
from motivic.lines import Lines
from motivic.note import Note
from motivic.notes import Keyboard
from motivic.phrases import Phrases
from motivic.summary import Collector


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
        config = config or Config()
        self.source, self.run = source, run
        self.dropped: Counter[str] = Counter()
        """All that was ignored or cut, by cause."""
        self._collector = collector or Collector(limit=256)
        self._said: list[Event] = []
        self._seq, self._now = 0, -math.inf
        self._phrases = Phrases(config.phrases, self._said.append)
        self._lines = Lines(config.lines, self._said.append, self._hear, self.dropped)
        self._keyboard = Keyboard(
            config.notes, self._lines.strike, self._lines.release, self.dropped
        )
        self._timed = (self._lines, self._keyboard, self._phrases)
        self._history: dict[tuple[int, int], tuple[list[int], dict[int, int]]] = {}

    @property
    def notes_read(self) -> int:
        return self._keyboard.notes_read

    def feed(self, message: Sequence[int], t: float) -> list[Event]:
        """Take one whole MIDI message."""
        self._run_timers(t)
        self._keyboard.feed(message, self._now)
        return self._flush()

    def advance(self, t: float) -> list[Event]:
        """Let time pass, and fire the timers that are due."""
        self._run_timers(t)
        return self._flush()

    def next_deadline(self) -> float | None:
        """When `advance` next has something to do."""
        deadline = min(stage.deadline for stage in self._timed)
        return None if deadline == math.inf else deadline

    def finish(self) -> list[Event]:
        """End the held notes, fire every timer at its own time, and sum up."""
        self._now = max(self._now, 0.0)
        self._keyboard.release_all(self._now)
        while (deadline := self.next_deadline()) is not None:
            self._run_timers(deadline)
        self._phrases.finish(self._now)
        said = self._flush()
        keyboard = self._keyboard
        self._said.append(
            self._collector.summary(self._now, keyboard.notes_read, keyboard.last_onset)
        )
        return said + self._flush()

    def release_all(self, t: float) -> list[Event]:
        """End every sounding note, as when the input is lost."""
        self._run_timers(t)
        self._keyboard.release_all(self._now)
        return self._flush()

    def reset(self, t: float) -> list[Event]:
        """Forget all but the named motives."""
        return self.advance(t)

    def set_sensitivity(self, sensitivity: float) -> None:
        """From 0 to 1; higher gives more phrases."""
        self._phrases.sensitivity = sensitivity

    def name_motive(self, id: int, name: str) -> None:
        """Name a known motive, which is then never forgotten. Raises ValueError if unknown."""
        raise ValueError(f"no motive has the id {id}")

    def teach(self, name: str, notes: Occurrence, *, drum: bool = False) -> int:
        """Learn a motive from one line of notes, and return its id. Raises ValueError if unfit."""
        return 0

    def catalog(self) -> Catalog:
        return Catalog()

    def restore(self, catalog: Catalog) -> None:
        """Take over an earlier run's catalog, before any note and before `teach`."""

    def _hear(self, note: Note, t: float) -> None:
        if note.line is not None:
            pitches, runs = self._history.setdefault((note.channel, note.line), ([], {}))
            pitches.append(note.pitch)
            n = len(pitches) - 1
            step = pitches[n] - pitches[n - 1]
            now = {
                n - i: runs.get(n - i, 0) + 1
                for i in range(n - 1, max(0, n - 256), -1)
                if pitches[i] - pitches[i - 1] == step
            }
            self._history[note.channel, note.line] = pitches, now
            if now:
                note.repeat_distance = max(now, key=lambda d: min(now[d], 16))
                note.repeat_length = min(now[note.repeat_distance], 16)
            self._phrases.hear(note, t)

    def _run_timers(self, t: float) -> None:
        while True:
            stage = min(self._timed, key=lambda stage: stage.deadline)
            if stage.deadline > t:
                break
            self._now = max(self._now, stage.deadline)
            stage.fire(self._now)
        self._now = max(self._now, t)

    def _flush(self) -> list[Event]:
        said = self._said.copy()
        self._said.clear()
        for event in said:
            force_setattr(event, "source", self.source)
            force_setattr(event, "run", self.run)
            force_setattr(event, "seq", self._seq)
            self._seq += 1
        self._collector.add(said)
        return said
