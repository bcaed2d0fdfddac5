"""A known motive, how much it stands out, and what counts as an occurrence of it."""

import math
from collections.abc import Sequence
from itertools import pairwise

from motivic.align import Match, Model
from motivic.entries import Entry
from motivic.events import Forgotten, Occurrence
from motivic.note import DRUM_CHANNEL
from motivic.pads import pad_of

# Sizes, in notes.
FEWEST_NOTES = 3
LONGEST_THEME = 40
"""A longer motive is a passage."""
MOST_NOTES = 512

# Evidence, in nats.
WORTH_FOLLOWING = 3.0
LIKELY = 7.0
OWN_KEY_BONUS = 1.0
OTHER_TEMPO_COST = 1.5
BOUNDARY_BONUS = 3.0

USUAL_SIMILARITY = 0.83
"""How like its motive an occurrence must be. A theme gets 0.01 off for each nat to spare."""
LEAST_SIMILARITY = 0.65

# Salience grows with a motive's information and duration, up to these limits.
MOST_INFORMATION = 60.0
MOST_SECONDS = 6.0
OPENING_FACTOR = 1.5
"""For what the music opens with, out of silence."""
HALF_SALIENT_WORTH = 8.0
MID_PHRASE_PROMINENCE = 0.15
ACCOMPANIMENT_PROMINENCE = 0.05


class Motive(Entry):
    """Its notes never change, so it cannot drift. A motive that has grown is a new one."""

    def __init__(
        self, notes: Occurrence, lengths: Sequence[float] = (), *, drum: bool = False
    ) -> None:
        """With no `lengths`, the notes are legato. Raises ValueError unless they are a motive."""
        _check(notes, lengths)
        super().__init__()
        self.notes = tuple([(round(onset - notes[0][0], 4), pitch) for onset, pitch in notes])
        waits = [b[0] - a[0] for a, b in pairwise(notes)]
        self.lengths = tuple([round(length, 3) for length in lengths or [*waits, waits[-1]]])
        self.model = Model([(t, pad_of(p) if drum else p) for t, p in self.notes], drum=drum)
        self.needed = min(LIKELY, self.model.information(0, len(notes)) / 2)
        """The evidence that an occurrence needs, which a short motive could never give in full."""
        self.channel = DRUM_CHANNEL if drum else 1
        self.taught: str | None = None
        """The name that it was given with its notes, which a request may since have changed."""
        self.kept = False
        """Whether it was there before the visitors came, and must outlast them."""
        self.section = False
        """Whether its accompaniment returns with it."""
        self.parent = 0
        """The id of the shortest motive that it has been heard within."""
        self.last_heard = 0
        """On the library's clock."""
        self._prominence = 1.0
        """How far its occurrences are in the tune and begin at boundaries, on average."""
        # A quick figure is less noticed than a slow tune with as much in it.
        information = min(self.model.information(0, len(notes)), MOST_INFORMATION)
        self._weight = math.sqrt(information * min(self.notes[-1][0] + 0.01, MOST_SECONDS))

    def __len__(self) -> int:
        return len(self.notes)

    @property
    def is_fixed(self) -> bool:
        """Whether no other motive may take its place."""
        return self.kept or self.is_edited

    @property
    def is_named(self) -> bool:
        """Whether it is cued under a name, and so was asked for."""
        return bool(self.name or (self.into and self.into.name))

    @property
    def worth(self) -> float:
        """How much a listener gains by knowing it. Each further return adds a little less."""
        return self._weight * self._prominence * math.pow(max(1, self.count - 1), 0.8)

    @property
    def salience(self) -> float:
        return self.worth / (self.worth + HALF_SALIENT_WORTH)

    def resume(self, count: int, salience: float) -> None:
        """Go on from an earlier run."""
        if count < 0 or not 0 <= salience <= 1:
            raise ValueError("a motive's count cannot be negative, and its salience is from 0 to 1")
        self.count = count
        self._prominence = HALF_SALIENT_WORTH * salience / max(1 - salience, 1e-4) / self.worth

    def add(self, match: Match) -> None:
        """Count an occurrence."""
        in_tune = sum([heard.in_tune for heard in match.notes]) / len(match.notes)
        prominence = (ACCOMPANIMENT_PROMINENCE + in_tune**2) * (
            MID_PHRASE_PROMINENCE + match.notes[0].boundary
        )
        if not (self.count or match.notes[0].links):
            self._weight *= OPENING_FACTOR
        self.count_as_heard()
        self._prominence += (prominence - self._prominence) / self.count

    def forgotten(self, t: float, into: Motive | None) -> Forgotten:
        """The event that says that its id will be cued no more."""
        heir = into.id if into else None
        return Forgotten(t=t, channel=self.channel, line=0, id=self.id, into=heir)

    def evidence(self, match: Match) -> float:
        """That of the notes, and of their key, their tempo and the boundary before them."""
        (start, _), (end, pitch) = self.notes[match.places[0]], self.notes[match.places[-1]]
        pace = math.log((match.end - match.start + 0.01) / (end - start + 0.01))
        boundary = match.notes[0].boundary - 0.25 if match.places[0] == 0 else 0.0
        return (
            match.evidence
            + OWN_KEY_BONUS * (match.notes[-1].note.pitch == pitch)
            - OTHER_TEMPO_COST * math.log(1 + (4 * pace) ** 2)
            + BOUNDARY_BONUS * boundary
        )

    def is_played(self, match: Match, extra_evidence: float = 0.0) -> bool:
        """Whether this is an occurrence, if it needs so many nats beyond the usual."""
        similarity = match.similarity(len(self))
        if similarity > 0.97 and self.is_named:  # at any tempo and however plain
            return True
        spare = self.evidence(match) - extra_evidence - self.needed
        return is_alike(similarity, spare if len(self) <= LONGEST_THEME else min(spare, 0.0))


def is_alike(similarity: float, spare: float) -> bool:
    """Whether a match will do that has so many nats of evidence beyond what it needs."""
    return spare >= 0 and similarity >= max(LEAST_SIMILARITY, USUAL_SIMILARITY - spare / 100)


def _check(notes: Occurrence, lengths: Sequence[float]) -> None:
    if not FEWEST_NOTES <= len(notes) <= MOST_NOTES:
        raise ValueError(f"a motive has {FEWEST_NOTES} to {MOST_NOTES} notes, not {len(notes)}")
    if not all(abs(onset) < 1e12 and 0 <= pitch < 128 for onset, pitch in notes):
        raise ValueError("a motive's onsets must be finite, and its pitches from 0 to 127")
    if any(b[0] < a[0] for a, b in pairwise(notes)):
        raise ValueError("a motive's notes must be in playing order")
    if len(lengths) not in (0, len(notes)) or not all(0 <= each < 1e12 for each in lengths):
        raise ValueError("a motive needs a length, of 0 seconds or more, for each note")
