"""Everything that the analyzer says. The schemas and the AsyncAPI document come from these types.

Times are seconds on the stream's clock, and channels count from 1.
"""

from collections.abc import Callable
from typing import Literal

import msgspec

type NoteName = tuple[float, int]
"""A note's onset and pitch."""
type Occurrence = tuple[NoteName, ...]
Phase = Literal["discovered", "begun", "completed", "abandoned"]
type Mode = Literal["major", "minor"]
type Triad = Literal["maj", "min", "dim", "aug", "sus"]

LATEST_CUE = 2.0
"""No `discovered` or `completed` comes more than this many seconds after its last note."""


class Stamped(msgspec.Struct, frozen=True, kw_only=True, tag_field="type", tag=str.lower, gc=False):
    """What every event has. The analyzer fills in `source`, `run` and `seq`."""

    v: int = 1
    source: str = ""
    run: str = ""
    seq: int = 0
    t: float

    @property
    def type(self) -> str:
        return str(self.__struct_config__.tag)


class Played(Stamped, frozen=True, kw_only=True):
    """An event about one player: `line` is 0 for the melody and null for accompaniment."""

    channel: int
    line: int | None


class Note(Played, frozen=True, kw_only=True):
    """A note began."""

    onset: float
    pitch: int
    velocity: int
    drum: bool = False


class Release(Played, frozen=True, kw_only=True):
    """A note stopped sounding."""

    onset: float
    pitch: int


class Deltas(Played, frozen=True, kw_only=True):
    """Each attribute's change into a melody note, and its moving threshold, both from 0 to 1."""

    onset: float
    pitch: int
    values: dict[str, float]
    thresholds: dict[str, float]


class Boundary(Played, frozen=True, kw_only=True):
    """A segment or a phrase begins on this note. `cues` gives each attribute's share."""

    onset: float
    pitch: int
    level: Literal["segment", "phrase"]
    strength: float
    cues: dict[str, float]


class Revision(Played, frozen=True, kw_only=True):
    """With hindsight, recent phrases began on the `added` notes and not on the `removed` ones."""

    added: tuple[NoteName, ...]
    removed: tuple[NoteName, ...]
    reason: str


class Silence(Played, frozen=True, kw_only=True):
    """A phrase was left without a next note."""

    since: float


class Ending(Played, frozen=True, kw_only=True):
    """The melody's phrase, made of these `notes`, is probably over."""

    notes: Occurrence


class Variation(msgspec.Struct, frozen=True, kw_only=True, gc=False):
    """How an occurrence differs from its motive's first.

    `transposition` is in semitones, `tempo` is above 1 when faster, `ornament` counts added notes
    (below 0, missing ones), `dimensions` are those kept throughout, and `similarity` is 0 to 1.
    """

    transposition: int
    tempo: float
    ornament: int
    dimensions: tuple[str, ...]
    similarity: float


class Hearing(msgspec.Struct, frozen=True, gc=False):
    """Who played an occurrence, and how."""

    channel: int
    variation: Variation


class Motive(Played, frozen=True, kw_only=True):
    """A motive was discovered, or a known one was begun, completed or abandoned.

    `notes` is this occurrence so far. `earlier` lists the occurrences before it that no event has
    told of, and `hearings` describes each. When begun, `expected` holds the notes to come, and
    `lengths` their seconds. `parent` is the id of the longer motive that it lies in. The
    occurrences of a `section` list its accompaniment too.
    """

    id: int
    name: str | None = None
    parent: int | None = None
    section: bool = False
    phase: Phase
    notes: Occurrence
    count: int
    salience: float
    variation: Variation
    earlier: tuple[Occurrence, ...] = ()
    hearings: tuple[Hearing, ...] = ()
    expected: Occurrence = ()
    lengths: tuple[float, ...] = ()


class Expectation(Played, frozen=True, kw_only=True):
    """The player has bent the tempo of a motive that is begun.

    `expected` and `lengths` are its next notes, and `end` is the onset of its last.
    """

    id: int
    name: str | None = None
    expected: Occurrence
    lengths: tuple[float, ...]
    end: float


class Cycle(Played, frozen=True, kw_only=True):
    """An ostinato of `period` notes started, changed or ended.

    `notes` is one round, as of the latest start or change, and `seconds` is how long it takes.
    A cycle of chords has their names in `chords`, their bass notes in `notes`, and a null `line`.
    """

    id: int
    phase: Literal["started", "changed", "ended"]
    period: int
    rounds: int
    notes: Occurrence = ()
    seconds: float = 0.0
    chords: tuple[str, ...] = ()


class Forgotten(Played, frozen=True, kw_only=True):
    """A motive is cued no more. Its id never goes to another.

    `into` is the id of the motive that it has grown or been merged into, or null.
    """

    id: int
    into: int | None = None


class Levels(Played, frozen=True, kw_only=True):
    """Steady values from 0 to 1, but for `density`, which is in notes a second."""

    familiarity: float
    surprise: float
    progress: float
    density: float
    loudness: float


class Beat(Stamped, frozen=True, kw_only=True):
    """A beat falls now. `number` is its place in the bar, from 1, or null while that is unknown.

    `next` is when the next is due. `confidence` is from 0 to 1, and low in free playing.
    """

    number: int | None
    bpm: float
    next: float
    confidence: float


class Key(Stamped, frozen=True, kw_only=True):
    """The key has changed. `tonic` is a pitch class, with 0 for C. A `name` is `Bb minor`."""

    tonic: int
    mode: Mode
    name: str
    confidence: float


class Chord(Stamped, frozen=True, kw_only=True):
    """The chord's `root` or `triad` has changed. All are null when there is no chord.

    `root` and `bass` are pitch classes, with 0 for C, and `name` is such as `F#m7/A`.
    """

    root: int | None
    triad: Triad | None
    bass: int | None
    name: str | None


class Section(Stamped, frozen=True, kw_only=True):
    """The music has been in this section `since` that time, and is until the next such event.

    `count` is of its statements so far. `earlier` is when the statement that it repeats began, or
    null if none did in this run. `tempo` and `transposition` compare it with that one.
    """

    id: int
    name: str | None = None
    count: int
    since: float
    earlier: float | None
    tempo: float
    transposition: int


class Marker(Stamped, frozen=True, kw_only=True):
    """The player has reached the marker that is `at` seconds into the file of this `piece`.

    `number` is its place among that file's markers, from 1.
    """

    piece: str
    number: int
    name: str
    at: float


class Position(Stamped, frozen=True, kw_only=True):
    """The player is `at` seconds into the file of this `piece`, or was when last found.

    `tempo` is above 1 when faster than the file. `confidence` is from 0 to 1, and under a half when
    the place is lost. The marker called `next` is `next_in` seconds away; both are null if none is.
    """

    piece: str
    at: float
    tempo: float
    confidence: float
    next: str | None
    next_in: float | None


class Presence(Stamped, frozen=True, kw_only=True):
    """Someone has begun to play or, if not `present`, has left."""

    present: bool


class RankedMotive(msgspec.Struct, frozen=True, kw_only=True, gc=False):
    """A motive in the summary. `hearings` describes each of its `occurrences`."""

    id: int
    name: str | None = None
    section: bool = False
    salience: float
    count: int
    occurrences: tuple[Occurrence, ...]
    hearings: tuple[Hearing, ...]


class Summary(Stamped, frozen=True, kw_only=True):
    """The last event: phrase starts as revised with hindsight, and motives, the best first."""

    notes_read: int
    last_onset: float | None
    boundaries: tuple[NoteName, ...]
    motives: tuple[RankedMotive, ...]


Event = (
    Note
    | Release
    | Deltas
    | Boundary
    | Revision
    | Silence
    | Ending
    | Motive
    | Expectation
    | Cycle
    | Forgotten
    | Levels
    | Beat
    | Key
    | Chord
    | Section
    | Marker
    | Position
    | Presence
    | Summary
)
type Emit = Callable[[Event], None]


def ignore(event: Event) -> None:
    """For a stage whose events are not wanted."""
