"""One line's boundaries, endings and silences, as events."""

import math
from dataclasses import replace
from typing import Literal

from motivic import events
from motivic.note import Note
from motivic.phrases.accompanied import Accompanied
from motivic.phrases.ending import Ending
from motivic.phrases.groups import Change
from motivic.phrases.models import Models
from motivic.phrases.phraser import Phraser
from motivic.phrases.segmenter import Segmenter
from motivic.phrases.step import Step, step_into

SILENCE_PULSES = 4.0
SHORTEST_SILENCE = 1.5
LONGEST_SILENCE = 4.0
"""A silence is so many pulses without sound, within these limits in seconds."""
LONGEST_RING = 2.5
"""In silences. A phrase ends this long after its last onset, even if that note sounds on."""
LONGEST_WINDOW = 0.051
"""Seconds by which any chord window has closed."""
DRONE = 0.4
"""A first note that is still held so many seconds into the second was no part of the tune."""
CLEAR_SEGMENT = 0.65
"""Other lines than the melody announce only segments of this strength."""


class Line:
    """A line from its first note on. Only a pitched melody gets the learned phrase level."""

    def __init__(self, note: Note, t: float, emit: events.Emit, models: Models) -> None:
        self.last = note
        self._emit, self._now, self._models = emit, t, models
        self._step = step = Step(0, note.onset, note.pitch)
        self._segmenter = Segmenter()
        melodic = note.line == 0 and not note.drum
        self._phraser = Phraser(step, self._segmenter, models, self._revise) if melodic else None
        self._ending = Ending(lambda event: self._emit(event))
        self._texture: Accompanied | None = None
        self._silence = math.inf
        """When to see whether there is one; infinity during one."""
        self._announce(1.0)
        self._opening = [(note, step)] if melodic else []
        """The notes so far, for as long as the first is held under a solo."""

    @property
    def deadline(self) -> float:
        return min(self._silence, self._ending.deadline)

    @property
    def chance(self) -> float:
        """The probability that a phrase begins on the latest note, from the line alone."""
        return self._step.chance

    def strike(self, note: Note) -> None:
        """The note may turn out to be this line's, so no ending is said until that is known."""
        self._ending.deadline = max(self._ending.deadline, note.onset + LONGEST_WINDOW)

    def hear(self, note: Note, t: float, texture: Accompanied | None, threshold: float) -> None:
        step = self._step = step_into(note, self.last, self._step)
        self.last, self._now, self._texture = note, t, texture
        self._segmenter.hear(step)
        after_silence = note.line == 0 and self._silence == math.inf
        strength = 1.0
        if self._phraser:
            strength = self._phraser.hear(step, texture, threshold, after_silence)
        elif not after_silence:
            step.opens = False
            step.chance = self._segmenter.chance()
        self._announce(strength)
        if self._opening:
            held = self._opening[0][0].key_up is None and not texture
            self._opening = [*self._opening, (note, step)] if held else []

    def without_drone(self, threshold: float) -> Line:
        """The line as it would be had it begun on the tune, if it turns out not to have."""
        if len(self._opening) < 3 or self.last.onset < self._opening[1][0].onset + DRONE:
            return self
        (_, drone), (first, step), *others = self._opening
        self._revise(Change(() if step.opens else (step,), (drone,), "hindsight"))
        line = Line(first, self._now, events.ignore, self._models)
        for note, _ in others:
            line.hear(note, self._now, None, threshold)
        line._emit = self._emit
        return line

    def fire(self, t: float, threshold: float) -> None:
        if self._ending.deadline <= t and self._ending.may_be_over(t) and self._phraser:
            awaited = step_into(replace(self.last, onset=t), self.last, self._step)
            if self._phraser.is_over(awaited, self._texture, threshold):
                self._ending.say(t)
        if self._silence <= t:
            self._listen_for_silence(t, threshold)

    def settle(self, t: float, threshold: float) -> None:
        self._now = t
        if self._phraser:
            self._phraser.settle(threshold)

    def progress(self, t: float) -> float:
        return self._phraser.progress(t) if self._phraser and self._silence < math.inf else 0.0

    def _listen_for_silence(self, t: float, threshold: float) -> None:
        """Announce one, or wait on if the last note has sounded until lately."""
        note, patience = self.last, self._patience()
        faded = note.onset + LONGEST_RING * patience
        # A pedal holds a sound that is dying away, but a key may be holding an organ's.
        due = max(min(note.sounds_until(t) + patience, faded), note.held_until(t) + patience)
        self._silence = min(due, faded) if t < faded else due
        if t >= min(due, faded):
            self._ending.say(t)
            self.settle(t, threshold)
        if t >= due:
            self._silence = math.inf
            since = note.onset if note.end is None else note.end
            self._emit(events.Silence(t=t, channel=note.channel, line=note.line, since=since))

    def _patience(self) -> float:
        patience = SILENCE_PULSES * self._step.pulse
        return min(max(patience, SHORTEST_SILENCE), LONGEST_SILENCE)

    def _announce(self, strength: float) -> None:
        note, step, segmenter = self.last, self._step, self._segmenter
        if self._phraser:
            self._ending.hear(note, step.opens, step.pulse)
        if note.line == 0:
            self._silence = note.onset + self._patience()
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
            self._boundary("phrase", strength)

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
