"""A cue rule: on this cue, send this MIDI message, or this OSC address with these arguments."""

import re
from functools import cache
from typing import Annotated, Any, get_args

import msgspec
from msgspec import Meta

from motivic import Event, events
from motivic.settings import Settings

type Number = Annotated[int, Meta(ge=0, le=127)]
type Channel = Annotated[int, Meta(ge=1, le=16)]
type Argument = (
    bool
    | Annotated[int, Meta(ge=-(2**31), lt=2**31)]
    | Annotated[float, Meta(ge=-1e38, le=1e38)]
    | str
)

LEVELS = ("familiarity", "surprise", "progress", "density", "loudness")
PHASES: tuple[str, ...] = get_args(events.Phase)
CUES: dict[str, type[Event]] = {
    "segment": events.Boundary,
    "phrase": events.Boundary,
    "ending": events.Ending,
    "silence": events.Silence,
    **dict.fromkeys(PHASES, events.Motive),
    "cycle": events.Cycle,
    "section": events.Section,
    "marker": events.Marker,
    "beat": events.Beat,
    "chord": events.Chord,
    "key": events.Key,
    "presence": events.Presence,
    "absence": events.Presence,
    **dict.fromkeys(LEVELS, events.Levels),
}
"""What a rule may be `on`, and the event that brings it."""
FILTERS = {
    "motive": PHASES,
    "section": ("section",),
    "marker": ("marker",),
    "piece": ("marker",),
    "beat": ("beat",),
    "chord": ("chord",),
    "key": ("key",),
    "above": LEVELS,
}
"""The cues that each may narrow."""
MESSAGES = {
    "note": ("channel", "velocity"),
    "controller": ("channel", "value"),
    "program": ("channel",),
    "osc": ("args", "to"),
}
"""What a rule may send, and the settings that go with each."""

PLACEHOLDER = re.compile(r"\{(\w+)\}")
STREAM_TIMES = {"t", "onset", "since", "earlier", "next"}
"""No placeholders, since OSC's 32-bit floats cannot hold the stream's clock."""
STEPS = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}
ACCIDENTALS = {"": 0, "#": 1, "♯": 1, "b": -1, "♭": -1}
TRIADS = {"": "maj", "m": "min"} | {triad: triad for triad in get_args(events.Triad.__value__)}
MODES = {mode: mode for mode in get_args(events.Mode.__value__)}


class CueRule(Settings, frozen=True, kw_only=True):
    """Sends one message on the cue `on`: of any source and name, or of those given."""

    on: str
    source: str | None = None
    motive: str | None = None
    section: str | None = None
    marker: str | None = None
    piece: str | None = None
    beat: Annotated[int, Meta(ge=1)] | None = None
    chord: str | None = None
    key: str | None = None
    above: Annotated[float, Meta(ge=0)] | None = None
    """Makes a level a trigger."""

    note: Number | None = None
    velocity: Annotated[int, Meta(ge=1, le=127)] | None = None
    controller: Number | None = None
    value: Number | None = None
    program: Number | None = None
    channel: Channel | None = None

    osc: str | None = None
    args: tuple[Argument, ...] | None = None
    to: str | None = None

    def __post_init__(self) -> None:
        if self.on not in CUES:
            raise ValueError(f"there is no cue {self.on!r}: `on` is one of {', '.join(CUES)}")
        given = {name for name in self.__struct_fields__ if getattr(self, name) is not None}
        for name in given & FILTERS.keys():
            if self.on not in FILTERS[name]:
                cues = " or ".join(f'`on = "{cue}"`' for cue in FILTERS[name])
                raise ValueError(f"`{name}` goes with {cues}, not with `{self.on}`")
        if self.above is not None and self.above >= 1 and self.on != "density":
            raise ValueError(f"`{self.on}` is from 0 to 1, so it is never above {self.above:g}")
        self.wanted_fields()
        self._check_message(given)
        if self.osc is not None:
            self._check_osc(self.osc)

    @property
    def is_steady(self) -> bool:
        return self.on in LEVELS and self.above is None

    def wanted_fields(self) -> dict[str, Any]:
        """What an event's fields must be."""
        wanted: dict[str, Any] = {"source": self.source, "piece": self.piece, "number": self.beat}
        names = self.motive, self.section, self.marker
        wanted["name"] = next((name for name in names if name is not None), None)
        if self.chord is not None:
            example = "a root and a triad, as in C, F#m, Bdim, Caug or Dsus"
            wanted["root"], wanted["triad"] = _harmony(self.chord, TRIADS, example)
        if self.key is not None:
            example = "a key, as in C major or Bb minor"
            wanted["tonic"], wanted["mode"] = _harmony(self.key.lower(), MODES, example)
        return {name: value for name, value in wanted.items() if value is not None}

    def _check_message(self, given: set[str]) -> None:
        if len(kinds := given & MESSAGES.keys()) != 1:
            raise ValueError("a rule needs either `note`, `controller`, `program` or `osc`")
        [kind] = kinds
        for name in given & {name for names in MESSAGES.values() for name in names}:
            if name not in MESSAGES[kind]:
                raise ValueError(f"`{name}` does not go with `{kind}`")
        if self.is_steady and given & {"note", "program", "value"}:
            raise ValueError(
                f"`{self.on}` is a steady value: send it by `controller` or `osc`, or give `above`"
            )

    def _check_osc(self, address: str) -> None:
        if not re.fullmatch(r"/[!-~]*", address):
            raise ValueError(
                f"{address!r} is no OSC address, which starts with / and is ASCII with no spaces;"
                " arguments go in `args`"
            )
        known = [*placeholders(CUES[self.on]), "value"]
        for text in (address, *(arg for arg in self.args or () if isinstance(arg, str))):
            for name in PLACEHOLDER.findall(text):
                if name not in known:
                    raise ValueError(f"`{self.on}` has no {{{name}}}, but {', '.join(known)}")


@cache
def placeholders(event: type[Event]) -> dict[str, type[int | float | str]]:
    """The fields that an OSC rule may name, each with the type that it is sent as."""
    info = msgspec.inspect
    sent_as: dict[type, type[int | float | str]] = {info.IntType: int, info.BoolType: int}
    sent_as |= {info.FloatType: float, info.StrType: str, info.LiteralType: str}
    found = {}
    for field in msgspec.structs.fields(event):
        declared = info.type_info(field.type)
        kind = type(declared.types[0] if isinstance(declared, info.UnionType) else declared)
        if kind in sent_as and field.name not in {"v", "run", "seq", *STREAM_TIMES}:
            found[field.name] = sent_as[kind]
    return found


def _harmony(name: str, qualities: dict[str, str], example: str) -> tuple[int, str]:
    """A chord's or a key's pitch class and quality, however it is spelt."""
    parts = re.fullmatch(r"([A-Ga-g])([#♯b♭]?) *(\w*)", name.strip())
    if not parts or parts[3] not in qualities:
        raise ValueError(f"{name!r} is not {example}")
    return (STEPS[parts[1].upper()] + ACCIDENTALS[parts[2]]) % 12, qualities[parts[3]]
