"""Turns occurrences into `motive` events, and keeps those few."""

from collections import Counter
from collections.abc import Sequence

from motivic import events
from motivic.motives.sections import Texture
from motivic.motives.sheaf import Match, Sheaf
from motivic.motives.variation import variation
from motivic.note import Note

BURST = 15.0
"""Cues that went unused are saved up for this many seconds."""
FORETELLING = 1.5
"""How much more salience `begun` needs, since it commits to a second cue that closes it."""


class Announcer:
    def __init__(
        self, rate: float, texture: Texture, emit: events.Emit, dropped: Counter[str]
    ) -> None:
        self._rate, self._texture, self._emit, self._dropped = rate, texture, emit, dropped
        self._spent, self._then = 0.0, 0.0

    def needed(self, t: float) -> float:
        """The more cues have been given lately, the more salient the next must be."""
        self._spent = max(0.0, self._spent - (t - self._then) * self._rate)
        self._then = t
        return self._spent / (BURST * self._rate)

    def admits(self, sheaf: Sheaf, t: float, *, foretelling: bool = False) -> bool:
        """Whether to give a cue, which then counts as given."""
        if sheaf.name:
            return True
        if sheaf.salience < self.needed(t) * (FORETELLING if foretelling else 1):
            self._dropped["cue_over_rate"] += 1
            return False
        self._spent += 1 + foretelling
        return True

    def say(
        self,
        phase: events.Phase,
        sheaf: Sheaf,
        notes: list[Note],
        t: float,
        *,
        earlier: Sequence[Match] = (),
        expected: events.Occurrence = (),
    ) -> None:
        self._emit(
            events.Motive(
                t=t,
                channel=notes[0].channel,
                line=notes[0].line,
                id=sheaf.id,
                name=sheaf.name,
                phase=phase,
                notes=self._listed(sheaf, notes),
                count=sheaf.count,
                salience=round(sheaf.salience, 3),
                variation=variation(sheaf.first, notes),
                earlier=tuple([self._listed(sheaf, match.notes) for match in earlier]),
                expected=expected,
            )
        )

    def _listed(self, sheaf: Sheaf, notes: list[Note]) -> events.Occurrence:
        listed = self._texture.around(notes) if sheaf.section else notes
        return tuple([(note.onset, note.pitch) for note in listed])
