"""Says when a beat has come: on a note that is one, or by timer.

The timer is on time for an exact player. For a free one it waits a little, since the note may yet
come, and the longer when the notes have been leading up to it.
"""

import math

from motivic import events
from motivic.moment import SAME_ONSET, Moment
from motivic.rhythm.accents import Accents
from motivic.rhythm.bars import Bars
from motivic.rhythm.clock import Clock
from motivic.rhythm.guess import TICKS, Guess
from motivic.rhythm.pulse import Pulse
from motivic.stage import Stage
from motivic.trees import logistic

LIKELY = 0.25
"""The probability from which an onset is taken for a beat."""
SOONEST = 0.45
"""The share of a period that lies between two beats, at least."""
PATIENCE, LEADING_UP, LONGEST_WAIT = 2.5, 9.8, 0.2
"""The timer waits for so many standard errors, so many more after a note at the very end of the
beat, and at most so many seconds."""
SILENT_BEATS = 4
"""After the last onset."""
FRESH_START = 5.5
"""Seconds without a note after which the tempo is forgotten."""
CHANCE_FIT, FIT = 0.3, 4.0
"""The fit at which the confidence is a half at most, and the log-odds of each unit more."""


class Rhythm(Stage):
    def __init__(self, clock: Clock, emit: events.Emit) -> None:
        self._clock, self._emit = clock, emit
        self.beat: events.Beat | None = None
        """The latest that was found in the playing; None once they have stopped."""
        self._onset = -math.inf
        self._silent_beats, self._next = 0, 0.0
        self._start(0.0)

    def hear(self, moment: Moment) -> None:
        notes, t = moment.notes, moment.t
        onset = notes[0].onset
        if (wait := onset - self._onset) < SAME_ONSET:
            self._accents.add(notes)
        else:
            if wait > FRESH_START:
                self._start(t)
            else:
                self._pulse.revise(self._accents.end(notes))
            self._onset = onset
            self._pulse.hear(onset, self._accents.begin(notes, wait))
            if self._pulse.guesses:
                self._follow(self._pulse.guesses[0], t)
        self._bars.hear(notes)
        self._place(moment)

    def fire(self, t: float) -> None:
        self._silent_beats += 1
        if self._silent_beats > SILENT_BEATS:
            self.beat, self.deadline = None, math.inf
        else:
            period = self._pulse.guesses[0].period
            self._next, self.deadline = self._next + period, self.deadline + period
            self._say(period, t)

    def _start(self, t: float) -> None:
        self._accents, self._pulse, self._bars = Accents(), Pulse(), Bars()
        self.beat, self._counted, self.deadline = None, t, math.inf

    def _follow(self, best: Guess, t: float) -> None:
        wait = min((PATIENCE + LEADING_UP * best.place / TICKS) * best.error, LONGEST_WAIT)
        missed = max(0, math.ceil((t - best.next_beat - wait) / best.period))
        self._next = best.next_beat + missed * best.period
        self.deadline, self._silent_beats = self._next + wait, 0
        if self._pulse.on_beat() > LIKELY:
            self._say(best.period, t)

    def _say(self, period: float, t: float) -> None:
        if self.beat and t - self.beat.t < SOONEST * period:
            return
        beats, self._counted = max(1, round((t - self._counted) / period)), t
        confidence = logistic(FIT * (self._pulse.fit - CHANCE_FIT)) * self._pulse.agreement()
        too_soon = self._next - t < SOONEST * period
        self.beat = events.Beat(
            t=t,
            number=self._bars.count(t, beats, period, confidence),
            bpm=round(60 / period, 1),
            next=round(self._next + too_soon * period, 3),
            confidence=round(confidence, 2),
        )
        if not self._clock.runs(t) and t - self._clock.last_beat >= SOONEST * period:
            self._emit(self.beat)

    def _place(self, moment: Moment) -> None:
        """Write in the moment where it lies in the beat."""
        place = self._clock.place(moment.notes[0].onset)
        if place is not None:
            moment.beat, moment.on_beat = self._clock.beat, self._clock.is_on_beat(place)
        elif self.beat:
            place = self._pulse.guesses[0].place
            moment.beat, moment.on_beat = self.beat, place == 0
        for note in moment.notes:
            note.beat = place
