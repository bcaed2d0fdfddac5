"""The motive stage: in each line, recognises known motives and then looks for new ones."""

import math
from collections import Counter
from dataclasses import dataclass

from motivic.commands import Command, Name
from motivic.events import Emit
from motivic.miner import Line, Memory
from motivic.moment import Moment
from motivic.motives.announcer import Announcer
from motivic.motives.candidates import closed_candidate
from motivic.motives.cuts import cut
from motivic.motives.discovery import Discovery
from motivic.motives.ostinatos import Ostinato
from motivic.motives.passages import Passages
from motivic.motives.sections import Texture
from motivic.motives.settings import MotiveSettings
from motivic.motives.sheaves import Sheaves
from motivic.motives.tracker import Tracker
from motivic.note import Note
from motivic.stage import Stage

SHORTEST_PAUSE, LONGEST_PAUSE = 1.5, 8.0
"""A line has stopped when its next note is this many seconds, and twice its due time, late."""


@dataclass(slots=True, eq=False)
class Voice:
    """What this stage holds for one line."""

    line: Line
    tracker: Tracker
    passages: Passages
    ostinato: Ostinato
    deadline: float = math.inf
    """When it will count as stopped; infinity once it has."""


class Motives(Stage):
    def __init__(
        self,
        settings: MotiveSettings,
        memory: Memory,
        sheaves: Sheaves,
        emit: Emit,
        dropped: Counter[str],
    ) -> None:
        self.deadline = math.inf
        self._settings, self._memory, self._sheaves, self._emit = settings, memory, sheaves, emit
        self._texture = Texture()
        self._announcer = Announcer(settings.cue_rate, self._texture, emit, dropped)
        self._discovery = Discovery(
            memory, self._texture, sheaves, self._announcer, variants=settings.variants
        )
        self._voices: dict[Line, Voice] = {}

    def hear(self, moment: Moment) -> None:
        for note in moment.notes:
            self._texture.hear(note)
        if self._settings.enabled:
            for note, line in moment.patterns.items():
                if note is line.notes[-1]:
                    self._hear(note, line, moment.boundaries[note], moment.t)

    def obey(self, command: Command) -> None:
        if isinstance(command, Name):
            self._sheaves.name(command.id, command.name)

    def _hear(self, note: Note, line: Line, boundary: float, t: float) -> None:
        notes, voice = line.notes, self._voices.get(line) or self._new_voice(line)
        tracker, passages = voice.tracker, voice.passages
        note.cut = cut(notes[-2] if len(notes) > 1 else None, note, boundary)
        voice.ostinato.hear(line, t)
        muted = voice.ostinato.id is not None
        tracker.hear(t, muted=muted)
        if muted:
            passages.close()
        elif self._settings.sections and note.line == 0:
            for found in passages.hear(line):
                self._discovery.consider(found, tracker, t)
        resumed = voice.deadline == math.inf
        if not (muted or resumed) and (
            candidate := closed_candidate(self._memory, line, paused=False)
        ):
            self._discovery.consider(candidate, tracker, t)

        wait = passages.followers[0].wait() if passages.followers else 0.0
        for attempt in tracker.attempts.values():
            wait = max(wait, attempt.follower.wait())
        voice.deadline = t + min(LONGEST_PAUSE, SHORTEST_PAUSE + 2 * max(wait, note.ioi))
        # May be early, which `fire` puts right: cheaper than asking every voice on every note.
        self.deadline = min(self.deadline, voice.deadline)

    def fire(self, t: float) -> None:
        for voice in self._voices.values():
            if voice.deadline <= t:
                self._pause(voice, t)
        self.deadline = min([voice.deadline for voice in self._voices.values()], default=math.inf)

    def close(self, t: float) -> None:
        """Close every motive and ostinato that is under way."""
        for voice in self._voices.values():
            voice.tracker.pause(t)
            voice.ostinato.end(voice.line.notes[-1], t)

    def _pause(self, voice: Voice, t: float) -> None:
        line, tracker, muted = voice.line, voice.tracker, voice.ostinato.id is not None
        voice.deadline = math.inf
        tracker.pause(t)
        voice.ostinato.end(line.notes[-1], t)
        for found in voice.passages.close():
            self._discovery.consider(found, tracker, t)
        if not muted and (candidate := closed_candidate(self._memory, line, paused=True)):
            self._discovery.consider(candidate, tracker, t)

    def _new_voice(self, line: Line) -> Voice:
        tracker = Tracker(
            line.notes, self._sheaves, self._announcer, variants=self._settings.variants
        )
        passages = Passages(self._memory, variants=self._settings.variants)
        ostinato = Ostinato(self._sheaves.cycle_ids, self._emit)
        self._voices[line] = Voice(line, tracker, passages, ostinato)
        return self._voices[line]
