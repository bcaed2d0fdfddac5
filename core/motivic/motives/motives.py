"""The motive stage: for each line, recognises known motives and then looks for new ones."""

import math
from collections import Counter
from dataclasses import dataclass
from itertools import count, islice

from motivic import events
from motivic.miner import Line, Memory
from motivic.motives.announcer import Announcer
from motivic.motives.candidates import Candidate, closed_candidate
from motivic.motives.catalog import Sheaves
from motivic.motives.cuts import cut
from motivic.motives.follower import Follower
from motivic.motives.openings import scan
from motivic.motives.ostinatos import Ostinato
from motivic.motives.passages import Passage
from motivic.motives.settings import MotiveSettings
from motivic.motives.sheaf import Form, Match, Sheaf
from motivic.motives.texture import Texture
from motivic.motives.tracker import Tracker, accepted
from motivic.note import Note
from motivic.tune import P


@dataclass(slots=True)
class Voice:
    line: Line
    tracker: Tracker
    passage: Passage
    ostinato: Ostinato
    deadline: float = math.inf
    paused: bool = False


class Motives:
    def __init__(
        self,
        settings: MotiveSettings,
        memory: Memory,
        sheaves: Sheaves,
        emit: events.Emit,
        dropped: Counter[str],
    ) -> None:
        self.deadline = math.inf
        self.sheaves = sheaves
        self.texture = Texture(8192)
        self._settings, self._memory, self._emit = settings, memory, emit
        self._announcer = Announcer(settings.cue_rate, self.texture, emit, dropped)
        self._voices: dict[Line, Voice] = {}
        self._cycle_ids = count(1)
        self._sections = []

    def stop(self, t: float) -> None:
        for voice in self._voices.values():
            voice.tracker.pause(t)
            voice.ostinato.end(voice.line, t)

    def hear(self, note: Note, line: Line | None, t: float) -> None:
        self.texture.hear(note)
        if line is None or not self._settings.enabled:
            return
        notes = line.notes
        note.cut = cut(notes[-2] if len(notes) > 1 else None, note)
        if line not in self._voices:
            self._voices[line] = Voice(
                line,
                Tracker(self.sheaves, self._announcer, variants=self._settings.variants),
                Passage(self._memory),
                Ostinato(self._cycle_ids, self._emit),
            )
        voice = self._voices[line]
        voice.ostinato.hear(line, t)
        muted = voice.ostinato.id is not None
        voice.tracker.hear(notes, t, muted=muted)
        if self._settings.sections and (candidate := voice.passage.hear(line)):
            self._consider(voice, candidate, t)
        if not (muted or voice.paused) and (
            candidate := closed_candidate(self._memory, line, paused=False)
        ):
            self._consider(voice, candidate, t)
        wait = max(note.ioi, voice.tracker.patience())
        if follower := voice.passage.follower:
            j = follower.latest[1] + 1
            if j < len(follower.model):
                wait = max(wait, follower.model[j].ioi)
        voice.deadline, voice.paused = t + min(8.0, 1.5 + 2 * wait), False
        self.deadline = min([v.deadline for v in self._voices.values()])

    def fire(self, t: float) -> None:
        for voice in self._voices.values():
            if voice.deadline <= t:
                voice.deadline, voice.paused = math.inf, True
                muted = voice.ostinato.id is not None
                voice.tracker.pause(t)
                voice.ostinato.end(voice.line, t)
                if candidate := voice.passage.close():
                    self._consider(voice, candidate, t)
                if not muted and (
                    candidate := closed_candidate(self._memory, voice.line, paused=True)
                ):
                    self._consider(voice, candidate, t)
        self.deadline = min([v.deadline for v in self._voices.values()])

    def _consider(self, voice: Voice, candidate: Candidate, t: float) -> None:
        notes = candidate.notes
        first, last = notes[0].index, notes[-1].index
        spans = list(voice.tracker.recent)
        for sheaf, attempt in voice.tracker.attempts.items():
            start = attempt.follower.played[0].index
            spans.append((sheaf, start, start + len(attempt.form.notes) - 1))
        for _, a, b in spans:
            if 2 * (min(b, last) - max(a, first) + 1) >= (P.dup if len(notes) < 16 else P.ldup) * (
                b - a + last - first + 2
            ):
                return
        sheaf = Sheaf()
        form = Form(sheaf, candidate.earlier)
        if form.bits[-1] < P.formbits:
            return
        sheaf.forms.append(form)
        if len(notes) >= P.wlen and self.texture.likeness(notes, candidate.earlier) >= P.wsim:
            sheaf.whole = True
            for a, b in self._sections[-4:]:
                if 2 * (min(b, notes[-1].onset) - max(a, notes[0].onset)) >= P.ldup * (
                    b - a + notes[-1].onset - notes[0].onset
                ):
                    return
        variants = self._settings.variants
        follower = Follower(form.notes, notes[:1], variants=True)
        if len(notes) < 24:
            for n in notes[1:]:
                follower.hear(n)
            present = accepted(form, follower, follower.latest)
            if not present:
                return
            present = Match(notes, present.similarity)
        else:
            present = Match(notes, 1.0)
        earlier = [Match(candidate.earlier, 1.0)]
        for place in islice(scan(self._memory, form, variants=variants), P.scan):
            other, i = self._memory.locate(place)
            if not 0 <= i < len(other):
                continue
            start = other[i]
            end = other[min(len(other) - 1, i + len(form.notes) - 1)]
            if any(
                m.notes[0].channel == start.channel
                and m.notes[0].line == start.line
                and m.notes[0].index < end.index
                and start.index < m.notes[-1].index
                for m in (present, *earlier)
            ):
                continue
            follower = Follower(form.notes, [start], variants=variants)
            match = None
            for n in other[i + 1 : i + 2 * len(form.notes)]:
                if not follower.hear(n):
                    match = accepted(form, follower, follower.best)
                    break
                if follower.latest[1] == len(form.notes) - 1 and (
                    match := accepted(form, follower, follower.latest)
                ):
                    break
            if match:
                earlier.append(match)
        earlier.sort(key=lambda m: m.notes[0].onset)
        for m in (*earlier, present):
            sheaf.add(m)
            line = self._memory.lines[m.notes[0].channel, m.notes[0].line].notes
            after = m.notes[-1].index + 1 - line[0].index
            if 0 <= after < len(line):
                sheaf.ends += line[after].cut
        if sheaf.salience < P.minsal or not self._announcer.admits(sheaf, t):
            return
        busy = {s for v in self._voices.values() for s in v.tracker.attempts}
        if old := self.sheaves.surplus(busy, t):
            self.sheaves.forget(old, t)
        self.sheaves.add(sheaf)
        if sheaf.whole:
            self._sections.append((notes[0].onset, notes[-1].onset))
        voice.tracker.recent.append((sheaf, first, last))
        self._announcer.say("discovered", sheaf, present, t, earlier=earlier)
