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
from motivic.rhythm.grid import TICKS
from motivic.rhythm.guess import Guess
from motivic.rhythm.pulse import Pulse
from motivic.stage import Stage
from motivic.trees import logistic

ON_BEAT_PROBABILITY = 0.25
"""Above this, an onset is taken for a beat."""
LEAST_PERIODS_APART = 0.45
"""Between two beats."""

# How long the timer waits for a beat's note.
WAIT_STANDARD_ERRORS = 2.5
UPBEAT_STANDARD_ERRORS = 9.8
"""So many more after a note at the very end of the beat, and fewer after an earlier one."""
LONGEST_WAIT_SECONDS = 0.2

# After the last onset.
MOST_SILENT_BEATS = 4
FORGET_TEMPO_SECONDS = 5.5

# From the pulse's fit to a beat's confidence.
CHANCE_FIT = 0.3
"""At this fit, the confidence is a half at most."""
LOG_ODDS_PER_FIT = 4.0


class Rhythm(Stage):
    def __init__(self, clock: Clock, emit: events.Emit) -> None:
        self._clock, self._emit = clock, emit
        self.beat: events.Beat | None = None
        """The latest that was found in the playing; None once they have stopped."""
        self._onset = -math.inf
        self._silent_beats, self._next_beat = 0, 0.0
        self._start(0.0)

    def hear(self, moment: Moment) -> None:
        notes, t = moment.notes, moment.t
        onset = notes[0].onset
        if (wait := onset - self._onset) < SAME_ONSET:
            self._accents.add(notes)
        else:
            if wait > FORGET_TEMPO_SECONDS:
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
        if self._silent_beats > MOST_SILENT_BEATS:
            self.beat, self.deadline = None, math.inf
        else:
            period = self._pulse.guesses[0].period
            self._next_beat += period
            self.deadline += period
            self._announce(period, t)

    def _start(self, t: float) -> None:
        self._accents, self._pulse, self._bars = Accents(), Pulse(), Bars()
        self.beat, self._counted_until, self.deadline = None, t, math.inf

    def _follow(self, best: Guess, t: float) -> None:
        errors = WAIT_STANDARD_ERRORS + UPBEAT_STANDARD_ERRORS * best.place / TICKS
        wait, next_beat = min(errors * best.standard_error, LONGEST_WAIT_SECONDS), best.next_beat
        missed = max(0, math.ceil((t - next_beat - wait) / best.period))
        self._next_beat = next_beat + missed * best.period
        self.deadline, self._silent_beats = self._next_beat + wait, 0
        if self._pulse.on_beat() > ON_BEAT_PROBABILITY:
            self._announce(best.period, t)

    def _announce(self, period: float, t: float) -> None:
        least_apart = LEAST_PERIODS_APART * period
        if self.beat and t - self.beat.t < least_apart:
            return
        beats, self._counted_until = max(1, round((t - self._counted_until) / period)), t
        confidence = logistic(LOG_ODDS_PER_FIT * (self._pulse.fit - CHANCE_FIT))
        confidence *= self._pulse.agreement()
        too_soon = self._next_beat - t < least_apart
        self.beat = events.Beat(
            t=t,
            number=self._bars.count(t, beats, period, confidence),
            bpm=round(60 / period, 1),
            next=round(self._next_beat + too_soon * period, 3),
            confidence=round(confidence, 2),
        )
        if not self._clock.runs(t) and t - self._clock.last_beat >= least_apart:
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
