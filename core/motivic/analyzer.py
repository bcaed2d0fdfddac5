"""The analyzer: the table of stages, and the interface around it."""

import math
from collections import Counter, deque
from collections.abc import Sequence
from functools import partial

from msgspec.structs import force_setattr, replace

from motivic.catalog import Catalog
from motivic.commands import Command, Forget, Freeze, Name, Reset, Sensitivity, Undo
from motivic.config import Config
from motivic.cues import Cues
from motivic.events import Chord, Event, Key, Occurrence, Section
from motivic.follow import Follower, Piece, Programme
from motivic.form import Form, Repertoire
from motivic.harmony import Harmony
from motivic.idle import Idle
from motivic.levels import Levels
from motivic.lines import Lines
from motivic.miner import Miner
from motivic.miner.stage import Patterns
from motivic.motives import Library, Motive, Motives
from motivic.notes import Channels
from motivic.ostinatos import Ostinatos
from motivic.phrases import Phrases, PhraseSettings
from motivic.pipeline import Pipeline
from motivic.presence import Presence
from motivic.rhythm import Clock, Rhythm
from motivic.stage import Stage
from motivic.summary import Collector

LIVE_SUMMARY = 256
"""A live summary has this many boundaries, and about this many notes of each motive."""
UNDOABLE = 10
"""How many `forget` and `reset` commands can be taken back."""
MOST_CLAIMED = 64
"""Of the motives that an undo brings back, the newest so many are sought in the recent music."""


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
        self._config = config or Config()
        self._collector = collector or Collector(LIVE_SUMMARY)
        self._pending: list[Event] = []
        self._channels = Channels(self._config.notes)
        self._programme = Programme()
        self._forgotten: deque[Catalog] = deque(maxlen=UNDOABLE)
        self._last_kept_motive = self._last_kept_section = 0
        """Later ids are visitors'."""
        away = min(self._config.leave_after, self._config.idle_reset or math.inf)
        self._presence = Presence(away, self._pending.append)
        self._begin()

    def _begin(self) -> None:
        config, self._seq = self._config, 0
        self._library = Library(config.motives, self._pending.append)
        self._repertoire = Repertoire(config.motives.frozen, keep=bool(config.idle_reset))
        self._follower = Follower(self._programme, self._pending.append)
        """Kept through an idle reset, which a long rest or a wait for the entry may bring."""
        self._cues = Cues(config.motives, self._library.is_muted, self.dropped)
        self._clock = Clock(self._pending.append)
        stages, emit, system = self._new_stages(), self._pending.append, self._clock.feed
        self._pipeline = Pipeline(config, stages, emit, self.dropped, system, self._channels)

    def _new_stages(self) -> Sequence[Stage]:
        """The stages, in the order that a moment passes through them."""
        config, emit = self._config, self._pending.append
        miner, form = Miner(config.miner, self.dropped), Form(self._repertoire, emit)
        self._rhythm = Rhythm(self._clock, emit)
        self._harmony = Harmony(self._library.cycle_ids, emit)
        self._motives = Motives(config.motives, miner.memory, self._library, emit)
        phrases = Phrases(config.phrases, emit, form.is_due)
        self._levels = Levels(config.levels_rate, miner.memory, phrases.progress, emit)
        return (
            self._presence,
            self._follower,
            self._clock,
            self._rhythm,
            self._harmony,
            Lines(config.lines, emit),
            phrases,
            Patterns(miner),
            Ostinatos(self._library.cycle_ids, emit),
            self._motives,
            form,
            self._levels,
            Idle(config.idle_reset, partial(self._reset, even_kept=False)),
        )

    @property
    def notes_read(self) -> int:
        return self._pipeline.keyboard.notes_read

    @property
    def catalog_revision(self) -> int:
        """Changes whenever the catalog does, which no event need tell of."""
        return self._library.revision + self._repertoire.revision

    @property
    def config(self) -> Config:
        """The settings, as commands have left them."""
        return self._config

    @property
    def undoable(self) -> Catalog | None:
        """What `Undo` would bring back."""
        return self._forgotten[-1] if self._forgotten else None

    @property
    def pieces(self) -> list[Piece]:
        """Those that it follows."""
        return list(self._programme.values())

    @property
    def present(self) -> bool:
        """Whether someone is at the instrument."""
        return self._presence.present

    @property
    def section(self) -> Section | None:
        """The event of the section that the music is in, under the name that it has now."""
        return self._repertoire.present

    @property
    def key(self) -> Key | None:
        return self._harmony.key

    @property
    def chord(self) -> Chord | None:
        return self._harmony.chord

    @property
    def bpm(self) -> float | None:
        """That of the latest beat, until the beats stop."""
        beat = self._clock.beat or self._rhythm.beat
        return beat.bpm if beat else None

    def feed(self, message: Sequence[int], t: float) -> list[Event]:
        """Take one whole MIDI message."""
        self._pipeline.feed(message, t)
        return self._flush()

    def advance(self, t: float) -> list[Event]:
        """Let time pass, and fire the timers that are due."""
        self._pipeline.advance(t)
        return self._flush()

    def next_deadline(self) -> float | None:
        """When `advance` next has something to do."""
        deadline = self._pipeline.next_deadline()
        return None if deadline == math.inf else deadline

    def finish(self) -> list[Event]:
        """End the held notes, fire every timer at its own time, and sum up."""
        pipeline, keyboard = self._pipeline, self._pipeline.keyboard
        pipeline.finish()
        self._presence.leave(pipeline.now)
        events = self._flush()
        summary = self._collector.summary(pipeline.now, keyboard.notes_read, keyboard.last_onset)
        self._pending.append(summary)
        return events + self._flush()

    def restart(self, run: str) -> list[Event]:
        """After an exception, close the open cues, and go on as a new run with what was learnt."""
        self._pipeline.keyboard.release_all(self._pipeline.now)
        self._levels.close(self._pipeline.now)
        events = self._flush()
        self._pending += self._cues.closing(self._pipeline.now)
        events += self._flush()
        catalog, self.run = self.catalog(), run
        self._begin()
        self._add_missing(catalog)
        return events

    def release_all(self, t: float) -> list[Event]:
        """End every sounding note, as when the input is lost."""
        self._pipeline.keyboard.release_all(self._pipeline.advance(t))
        return self._flush()

    def obey(self, command: Command, t: float) -> list[Event]:
        """Carry out a command. Raises ValueError, and changes nothing, if that cannot be done."""
        self._pipeline.advance(t)
        self._obey(command)
        return self._flush()

    def reset(self, t: float) -> list[Event]:
        """Forget all but the named and the muted motives and sections."""
        return self.obey(Reset(), t)

    def set_sensitivity(self, sensitivity: float) -> None:
        """From 0 to 1; higher gives more phrases."""
        self._obey(Sensitivity(value=sensitivity))

    def name_motive(self, id: int, name: str) -> None:
        """Name a known motive, which is then never forgotten. Raises ValueError if it cannot."""
        self._obey(Name(id=id, name=name))

    def teach(
        self, name: str, notes: Occurrence, *, lengths: Sequence[float] = (), drum: bool = False
    ) -> int:
        """Learn a motive from one line of notes, and return its id. Raises ValueError if unfit."""
        return self._library.teach(name, Motive(notes, lengths, drum=drum))

    def follow(self, piece: Piece) -> None:
        """Add a piece to the programme. Raises ValueError if its name is taken."""
        self._programme.add(piece)

    def catalog(self) -> Catalog:
        sections, next_id = self._repertoire.catalog(), self._repertoire.next_id
        return replace(self._library.catalog(), sections=sections, next_section_id=next_id)

    def restore(self, catalog: Catalog) -> None:
        """Take over an earlier run's catalog, before any note and before `teach`."""
        if self._config.idle_reset:
            self._last_kept_motive = max([each.id for each in catalog.motives], default=0)
            self._last_kept_section = max([each.id for each in catalog.sections], default=0)
        self._add_missing(catalog)

    def _add_missing(self, catalog: Catalog) -> None:
        self._library.restore(catalog, self._last_kept_motive)
        self._repertoire.restore(catalog.sections, catalog.next_section_id)

    def _obey(self, command: Command) -> None:
        before = self.catalog() if isinstance(command, Forget | Reset) else None
        for stage in self._pipeline.stages:
            stage.obey(command, self._pipeline.now)
        config = self._config  # which is changed too, for the stages that a reset will make
        match command:
            case Reset():
                self._reset(even_kept=True)
            case Undo():
                if not self._forgotten:
                    raise ValueError("there is nothing to undo")
                self._add_missing(lost := self._forgotten.pop())
                for motive in [self._library.by_id[m.id] for m in lost.motives[-MOST_CLAIMED:]]:
                    self._motives.claim_past(motive, self._pipeline.now, lost.next_id - 1)
            case Sensitivity(value=value):
                self._config = replace(config, phrases=PhraseSettings(sensitivity=value))
            case Freeze(frozen=frozen):
                self._config = replace(config, motives=replace(config.motives, frozen=frozen))
                self._library.frozen = frozen
                self._repertoire.freeze(frozen)
        if before and (lost := before.without(self.catalog())).size:
            self._forgotten.append(lost)

    def _reset(self, *, even_kept: bool) -> None:
        self._pipeline.close()
        self._library.reset(self._pipeline.now, even_kept=even_kept)
        self._repertoire.reset(0 if even_kept else self._last_kept_section)
        self._pipeline.use(self._new_stages())

    def _flush(self) -> list[Event]:
        """The summary hears of everything. The cue policy comes last, on the way to listeners."""
        published = []
        for pending in self._pending:
            self._collector.add(pending)
            if event := self._cues.admit(pending):
                force_setattr(event, "source", self.source)
                force_setattr(event, "run", self.run)
                force_setattr(event, "seq", self._seq)
                self._seq += 1
                published.append(event)
        self._pending.clear()
        return published
