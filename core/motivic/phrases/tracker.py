"""One line's boundaries, endings and silences, as events."""

import math
from typing import Literal, NamedTuple

from motivic import events
from motivic.note import Note
from motivic.phrases.accompanied import TextureJudge
from motivic.phrases.arrival import Arrival, arrival_at
from motivic.phrases.ending import Ending
from motivic.phrases.groups import Change
from motivic.phrases.models import Models
from motivic.phrases.phraser import Phraser
from motivic.phrases.segmenter import Segmenter

# A silence is some pulses without sound, within limits.
SILENCE_PULSES = 4.0
MIN_SILENCE_SECONDS = 1.5
MAX_SILENCE_SECONDS = 4.0
MAX_RING_SILENCES = 2.5
"""A phrase ends this long after its last onset, even if that note sounds on."""

MAX_CHORD_WINDOW_SECONDS = 0.051
DRONE_SECONDS = 0.4
"""A first note that is still held this far into the second was no part of the tune."""
MIN_LOWER_SEGMENT_STRENGTH = 0.65
"""Lines under the melody announce only segments of this strength."""


class Heard(NamedTuple):
    note: Note
    arrival: Arrival


class LineTracker:
    """Follows a line from its first note on. Only a pitched melody gets the learned phrases."""

    def __init__(self, note: Note, t: float, emit: events.Emit, models: Models) -> None:
        self._emit, self._models = emit, models
        self._begin(note)
        self._announce(t)

    @property
    def deadline(self) -> float:
        return min(self._silence_due, self._ending.deadline)

    @property
    def chance(self) -> float:
        """The probability that a phrase begins on the latest note, from the line alone."""
        return self._arrival.chance

    def strike(self, note: Note) -> None:
        """The note may turn out to be this line's, so no ending is said until that is known."""
        self._ending.deadline = max(self._ending.deadline, note.onset + MAX_CHORD_WINDOW_SECONDS)

    def hear(self, note: Note, t: float, texture: TextureJudge | None, threshold: float) -> None:
        self._judge(note, texture, threshold)
        self._publish_revisions(t)
        self._announce(t)
        opening = self._opening
        if len(opening) > 2 and note.onset >= opening[1].note.onset + DRONE_SECONDS:
            self._begin_after_drone(t, threshold)

    def fire(self, t: float, threshold: float) -> None:
        if self._ending.deadline <= t and self._ending.may_be_over(t) and self._phraser:
            awaited = arrival_at(self.last, t, self.last, self._arrival)
            if self._phraser.is_over(awaited, self._texture, threshold):
                self._ending.announce(t, self._emit)
        if self._silence_due <= t:
            self._listen_for_silence(t, threshold)

    def settle(self, t: float, threshold: float) -> None:
        if self._phraser:
            self._phraser.settle(threshold)
            self._publish_revisions(t)

    def progress(self, t: float) -> float:
        return self._phraser.progress(t) if self._phraser and self._silence_due < math.inf else 0.0

    def _begin(self, note: Note) -> None:
        """Take a first note. Neither this nor `_judge` emits anything."""
        self.last = note
        self._arrival = arrival = Arrival(0, note.onset, note.pitch)
        self._segmenter, self._ending, self._strength = Segmenter(), Ending(), 1.0
        melodic = note.line == 0 and not note.drum
        self._phraser = Phraser(arrival, self._segmenter, self._models) if melodic else None
        self._texture: TextureJudge | None = None
        self._silence_due = math.inf
        """When to see whether there is a silence; infinity during one."""
        self._opening = [Heard(note, arrival)] if melodic else []
        """The notes so far, for as long as the first is held under a solo."""
        self._set_timers()

    def _judge(self, note: Note, texture: TextureJudge | None, threshold: float) -> None:
        arrival = self._arrival = arrival_at(note, note.onset, self.last, self._arrival)
        self.last, self._texture = note, texture
        self._segmenter.hear(arrival)
        after_silence = note.line == 0 and self._silence_due == math.inf
        if self._phraser:
            self._strength = self._phraser.hear(arrival, texture, threshold, after_silence)
        elif not after_silence:
            arrival.opens, arrival.chance = False, self._segmenter.chance()
        if opening := self._opening:
            held = opening[0].note.key_up is None and not texture
            self._opening = [*opening, Heard(note, arrival)] if held else []
        self._set_timers()

    def _begin_after_drone(self, t: float, threshold: float) -> None:
        """Move the phrase's start to the second note, and judge the line again from there."""
        drone, first, *others = self._opening
        added = [] if first.arrival.opens else [first.arrival]
        self._revision(Change(added, [drone.arrival], "hindsight"), t)
        self._begin(first.note)
        for other in others:
            self._judge(other.note, None, threshold)
        if self._phraser:
            self._phraser.revisions.clear()  # They revise verdicts that no listener was told.

    def _set_timers(self) -> None:
        if self._phraser:
            self._ending.hear(self.last, self._arrival.opens, self._arrival.pulse)
        if self.last.line == 0:
            self._silence_due = self.last.onset + self._silence_seconds()

    def _silence_seconds(self) -> float:
        seconds = SILENCE_PULSES * self._arrival.pulse
        return min(max(seconds, MIN_SILENCE_SECONDS), MAX_SILENCE_SECONDS)

    def _listen_for_silence(self, t: float, threshold: float) -> None:
        """Announce one, or wait on if the last note has sounded until lately."""
        note, silence = self.last, self._silence_seconds()
        faded = note.onset + MAX_RING_SILENCES * silence
        # A pedal holds a sound that is dying away, but a key may be holding an organ's.
        due = max(min(note.sounds_until(t) + silence, faded), note.held_until(t) + silence)
        self._silence_due = min(due, faded) if t < faded else due
        if t >= min(due, faded):
            self._ending.announce(t, self._emit)
            self.settle(t, threshold)
        if t >= due:
            self._silence_due = math.inf
            since = note.onset if note.end is None else note.end
            self._emit(events.Silence(t=t, channel=note.channel, line=note.line, since=since))

    def _announce(self, t: float) -> None:
        note, segmenter = self.last, self._segmenter
        if is_melody := note.line == 0:
            values, thresholds = segmenter.curves()
            self._emit(
                events.Deltas(
                    t=t,
                    channel=note.channel,
                    line=0,
                    onset=note.onset,
                    pitch=note.pitch,
                    values=values,
                    thresholds=thresholds,
                )
            )
        if segmenter.opens and (is_melody or segmenter.strength >= MIN_LOWER_SEGMENT_STRENGTH):
            self._boundary("segment", segmenter.strength, t)
        if is_melody and self._arrival.opens:
            self._boundary("phrase", self._strength, t)

    def _boundary(self, level: Literal["segment", "phrase"], strength: float, t: float) -> None:
        note = self.last
        self._emit(
            events.Boundary(
                t=t,
                channel=note.channel,
                line=note.line,
                onset=note.onset,
                pitch=note.pitch,
                level=level,
                strength=round(strength, 3),
                cues=self._segmenter.shares(),
            )
        )

    def _publish_revisions(self, t: float) -> None:
        while self._phraser and self._phraser.revisions:
            self._revision(self._phraser.revisions.pop(0), t)

    def _revision(self, change: Change, t: float) -> None:
        self._emit(
            events.Revision(
                t=t,
                channel=self.last.channel,
                line=self.last.line,
                added=tuple((arrival.onset, arrival.pitch) for arrival in change.added),
                removed=tuple((arrival.onset, arrival.pitch) for arrival in change.removed),
                reason=change.reason,
            )
        )
