"""The note that passes from stage to stage, each of which fills in its own fields."""

from dataclasses import dataclass

from motivic import events
from motivic.pads import pad_of
from motivic.tonality import C_MAJOR, Tonality

DRUM_CHANNEL = 10
"""In General MIDI."""
LONGEST_HOLD = 4.0
"""Seconds after which a held key is no part of a line: it has faded, is a drone, or is stuck."""

type Item = tuple[str, int]
"""A dimension's name, and a value along it."""
type Description = tuple[Item, ...]


@dataclass(slots=True, eq=False)
class Note:
    """Never refers to another note, so that a forgotten one is freed at once."""

    onset: float
    pitch: int
    velocity: int
    channel: int
    drum: bool = False
    restruck: bool = False
    """Whether its key was still down from the note before."""
    doubtful: bool = False
    """Whether it may yet turn out to be a ghost, a passing fingering or a layer's."""
    roll: float = 0.0
    """In a rolled chord, the seconds from its onset to that of the top note."""
    beat: int | None = None
    """In 24ths of a beat: its place in the bar under MIDI clock, and otherwise in the beat."""
    key_up: float | None = None
    """When the key was let go; None while it is down."""
    end: float | None = None
    """When it stopped sounding, which the pedal may put off; None while it sounds."""

    key: Tonality = C_MAJOR
    """As it was known before this note."""

    line: int | None = None
    """0 for the channel's melody, 1 and up for other voices, None for accompaniment."""

    index: int = 0
    """How many notes of its line came before it."""
    ioi: float = 0.0
    """Seconds since the onset of the line's previous note; 0 for its first."""
    accent: bool = False
    description: Description = ()
    """What the miner compares: the note, and the way to it from the previous one."""

    @property
    def sound(self) -> int:
        """What is compared: the pitch or, whichever of its zones was struck, the pad."""
        return pad_of(self.pitch) if self.drum else self.pitch

    def announcement(self, t: float) -> events.Note:
        return events.Note(
            t=t,
            channel=self.channel,
            line=self.line,
            onset=self.onset,
            pitch=self.pitch,
            velocity=self.velocity,
            drum=self.drum,
        )

    def held_until(self, now: float) -> float:
        return now if self.key_up is None else self.key_up

    def sounds_until(self, now: float) -> float:
        return now if self.end is None else self.end

    def damped_since(self, t: float) -> bool:
        """Whether a pedal held it, and has come up since then."""
        return self.end is not None and self.end > t and self.end > self.held_until(t) + 0.02


def loudest(notes: list[Note], pads: tuple[int, ...]) -> int:
    """The highest velocity on these pads; 0 if none was struck."""
    return max([note.velocity for note in notes if note.drum and note.pitch in pads], default=0)
