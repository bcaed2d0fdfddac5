"""Turns occurrences into `motive` events, and keeps those few."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from motivic import events
from motivic.descriptions import select
from motivic.motives.follower import Follower
from motivic.motives.sheaf import Match, Sheaf
from motivic.motives.texture import Texture
from motivic.note import Note
from motivic.tune import P

BURST = 15.0
"""Cues that went unused are saved up for this many seconds."""
COMPARED = select(["pitch", "interval", "diatonic_interval", "contour", "rhythm"])


class Announcer:
    def __init__(
        self, rate: float, texture: Texture, emit: events.Emit, dropped: Counter[str]
    ) -> None:
        self._rate, self._texture, self._emit, self._dropped = rate, texture, emit, dropped
        self._spent, self._then = 0.0, 0.0

    def bar(self, t: float) -> float:
        """The salience that a cue needs now. Like Wilder's thresholds, it adapts to the music."""
        self._spent = max(0.0, self._spent - (t - self._then) * self._rate)
        self._then = t
        return self._spent / (BURST * self._rate)

    def admits(self, sheaf: Sheaf, t: float, cues: int = 1, margin: float = 0.0) -> bool:
        """Whether there is room for so many cues, which are then counted as given."""
        if sheaf.name or sheaf.salience >= self.bar(t) + margin:
            self._spent += cues * (not sheaf.name)
            return True
        self._dropped["cue_over_rate"] += 1
        return False

    def say(
        self,
        phase: events.Phase,
        sheaf: Sheaf,
        match: Match,
        t: float,
        *,
        model: Sequence[Note] = (),
        earlier: Sequence[Match] = (),
        expected: events.Occurrence = (),
    ) -> None:
        """`model` is the part of the first occurrence that the match stands for, if not all."""
        last = match.notes[-1]
        self._emit(
            events.Motive(
                t=t,
                channel=last.channel,
                line=last.line,
                id=sheaf.id,
                name=sheaf.name,
                phase=phase,
                notes=self._listed(sheaf, match),
                count=sheaf.count,
                salience=round(sheaf.salience, 3),
                variation=variation(model or sheaf.first, match),
                earlier=tuple([self._listed(sheaf, other) for other in earlier]),
                expected=expected,
            )
        )

    def _listed(self, sheaf: Sheaf, match: Match) -> events.Occurrence:
        notes = self._texture.around(match.notes) if sheaf.whole else match.notes
        return tuple([(note.onset, note.pitch) for note in notes])


def expectation(follower: Follower) -> events.Occurrence:
    """The rest of the model, at the key and pace that it is being played in."""
    _, j, k, _, pace = follower.latest
    here, now = follower.model[j], follower.played[k]
    shift, stretch = 0 if now.drum else now.pitch - here.pitch, 2**pace
    return tuple(
        [
            (
                round(now.onset + (note.onset - here.onset) * stretch, 3),
                min(127, max(0, note.pitch + shift)),
            )
            for note in follower.model[j + 1 :]
        ]
    )


def variation(model: Sequence[Note], match: Match) -> events.Variation:
    notes, kept = match.notes, []
    if len(notes) == len(model):
        for row in COMPARED:
            skip = max(0, row.reach - 1)  # the first step's rhythm depends on what came before
            if row.pitched is not notes[0].drum and all(
                row.value(a, b) == row.value(c, d)
                for (a, b), (c, d) in zip(
                    pairwise(model[skip:]), pairwise(notes[skip:]), strict=True
                )
            ):
                kept.append(row.name)
    # The median, so that one wrong note at either end does not mislead.
    shifts = sorted(
        notes[i].pitch - model[j].pitch
        for i, j in ((0, 0), (len(notes) // 2, len(model) // 2), (-1, -1))
    )
    length = notes[-1].onset - notes[0].onset
    return events.Variation(
        transposition=0 if notes[0].drum else shifts[1],
        tempo=round((model[-1].onset - model[0].onset) / length, 3) if length else 1.0,
        ornament=len(notes) - len(model),
        dimensions=tuple(kept),
        similarity=round(match.similarity, 3),
    )
