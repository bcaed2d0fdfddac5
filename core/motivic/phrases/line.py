"""One line's boundaries and silences, as events."""

import math
from typing import Literal

from motivic import events
from motivic.note import Note
from motivic.phrases.groups import Change
from motivic.phrases.models import Models
from motivic.phrases.phraser import Phraser
from motivic.phrases.segmenter import Segmenter
from motivic.phrases.step import Step, step_into

SILENCE_PULSES = 4.0
SHORTEST_SILENCE = 1.5
LONGEST_SILENCE = 4.0
"""A silence is so many pulses without sound, within these limits in seconds."""
LONGEST_HOLD = 2.5
"""In silences. A phrase ends this long after its last onset, even if that note is never let go."""
CLEAR_SEGMENT = 0.65
"""Other lines than the melody announce only segments of this strength."""


class Line:
    """A line from its first note on. Only a pitched melody gets the learned phrase level."""

    def __init__(self, note: Note, t: float, emit: events.Emit, models: Models) -> None:
        self.last = note
        self.deadline = math.inf
        self._emit, self._now = emit, t
        self._step = Step(0, note.onset, note.pitch)
        self._segmenter = Segmenter()
        melodic = note.line == 0 and not note.drum
        self._phraser = Phraser(self._step, models, self._revise) if melodic else None
        self._announce()

    @property
    def chance(self) -> float:
        """The probability that a phrase begins on the latest note."""
        return self._step.chance

    def hear(self, note: Note, t: float, threshold: float) -> None:
        step = self._step = step_into(note, self.last, self._step)
        self.last, self._now = note, t
        self._segmenter.hear(step)
        after_silence = note.line == 0 and self.deadline == math.inf
        if self._phraser:
            self._phraser.hear(step, self._segmenter, threshold, after_silence)
        elif not after_silence:
            step.opens = False
            step.chance = self._segmenter.chance()
        self._announce()

    def fire(self, t: float, threshold: float) -> None:
        """Announce a silence, or wait on if the last note has sounded until lately."""
        note, patience = self.last, self._patience()
        sounded = t if note.end is None else note.end
        self.deadline = min(sounded + patience, note.onset + LONGEST_HOLD * patience)
        if self.deadline <= t:
            self.deadline = math.inf
            self.settle(t, threshold)
            since = note.onset if note.end is None else note.end
            self._emit(events.Silence(t=t, channel=note.channel, line=note.line, since=since))

    def settle(self, t: float, threshold: float) -> None:
        self._now = t
        if self._phraser:
            self._phraser.settle(threshold)

    def progress(self, t: float) -> float:
        return self._phraser.progress(t) if self._phraser and self.deadline < math.inf else 0.0

    def _patience(self) -> float:
        patience = SILENCE_PULSES * self._step.pulse
        return min(max(patience, SHORTEST_SILENCE), LONGEST_SILENCE)

    def _announce(self) -> None:
        note, step, segmenter = self.last, self._step, self._segmenter
        if note.line == 0:
            self.deadline = note.onset + self._patience()
            values, thresholds = segmenter.curves()
            self._emit(
                events.Deltas(
                    t=self._now,
                    channel=note.channel,
                    line=0,
                    onset=note.onset,
                    pitch=note.pitch,
                    values=values,
                    thresholds=thresholds,
                )
            )
        if segmenter.opens and (note.line == 0 or segmenter.strength >= CLEAR_SEGMENT):
            self._boundary("segment", segmenter.strength)
        if step.opens and note.line == 0:
            self._boundary("phrase", step.chance)

    def _boundary(self, level: Literal["segment", "phrase"], strength: float) -> None:
        note = self.last
        self._emit(
            events.Boundary(
                t=self._now,
                channel=note.channel,
                line=note.line,
                onset=note.onset,
                pitch=note.pitch,
                level=level,
                strength=round(strength, 3),
                cues=self._segmenter.cues(),
            )
        )

    def _revise(self, change: Change) -> None:
        self._emit(
            events.Revision(
                t=self._now,
                channel=self.last.channel,
                line=self.last.line,
                added=tuple((step.onset, step.pitch) for step in change.added),
                removed=tuple((step.onset, step.pitch) for step in change.removed),
                reason=change.reason,
            )
        )
