"""The notes that an alignment found."""

from dataclasses import dataclass

from motivic.align.history import Heard

TOGETHER = 0.05
"""Notes that begin within this many seconds sound as one chord."""


@dataclass(slots=True, eq=False)
class Match:
    """Four lists, with an item for each note that was found."""

    places: list[int]
    notes: list[Heard]
    gains: list[float]
    errors: list[float]
    """The evidence, and the errors, of the step to the note."""

    @property
    def start(self) -> float:
        return self.notes[0].onset

    @property
    def end(self) -> float:
        return self.notes[-1].onset

    @property
    def channel(self) -> int:
        return self.notes[0].note.channel

    @property
    def evidence(self) -> float:
        return sum(self.gains[1:])

    def similarity(self, size: int) -> float:
        """To the model's first so many notes: 1, less the share that is wrong or missing."""
        unreached = self.places[0] + size - 1 - self.places[-1]
        return max(0.0, 1 - (sum(self.errors[1:]) + unreached) / size)

    def coincides(self, other: Match) -> bool:
        """Whether these are one occurrence: largely the same notes, or one doubling the other.

        Entries in stretto do not coincide.
        """
        if self.end < other.start or other.end < self.start:
            return False
        onsets = {place: heard.onset for place, heard in zip(self.places, self.notes, strict=True)}
        doubled = sum(
            abs(onsets.get(place, -1.0) - heard.onset) < TOGETHER
            for place, heard in zip(other.places, other.notes, strict=True)
        )
        shared = len(set(self.notes).intersection(other.notes))
        return 3 * max(doubled, shared) > min(len(self.notes), len(other.notes)) + 1
