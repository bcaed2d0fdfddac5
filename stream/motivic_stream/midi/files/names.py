"""What a file calls its instruments: their tracks' names or, failing those, their programs'."""

import re
from collections.abc import Iterable, Sequence

lazy import chardet

from motivic_stream.midi.channel_map import DRUMS
from motivic_stream.midi.files.programs import PROGRAMS
from motivic_stream.midi.files.tracks import Track, first_programs

LONGEST_NAME = 120
"""In bytes."""
MOST_TRACKS = 3
"""How many of the tracks that share a channel lend it their names."""
_SAYS_NOTHING = re.compile(
    r"(midi|track|trk|channel|ch|staff|instrument|inst|untitled|unnamed|new|[\W\d_])*+|.*\.midi?",
    re.IGNORECASE,
)


def instrument_names(pieces: list[list[Track]], messages: Iterable[bytes]) -> dict[int, str]:
    """By channel, from 1. One that has neither a name nor a program is left out."""
    names = {
        channel: "Drums" if channel == DRUMS else PROGRAMS[program or 0]
        for channel, program in first_programs(messages).items()
        if channel == DRUMS or program is not None
    }
    channels: list[int] = []
    texts = []
    for tracks in pieces:
        for track in tracks:
            # A lone track bears the piece's name, and one with a whole band no player's.
            if len(tracks) > 1 and len(played := track.channels_played()) == 1:
                channels += played
                texts.append(track.name[:LONGEST_NAME])
    given: dict[int, dict[str, None]] = {}
    for channel, name in zip(channels, decoded(texts), strict=True):
        if not _SAYS_NOTHING.fullmatch(name):
            given.setdefault(channel, {})[name] = None
    names |= {channel: " / ".join([*each][:MOST_TRACKS]) for channel, each in given.items()}
    return {channel + 1: name for channel, name in sorted(names.items())}


def decoded(texts: Sequence[bytes]) -> list[str]:
    """A MIDI file does not name its encoding, but one program wrote all of its texts."""
    whole = b"\n".join(texts)
    is_plain = whole.isascii() and b"\x1b" not in whole  # ISO 2022 is ASCII with escapes
    encoding = (not is_plain and chardet.detect(whole)["encoding"]) or "utf-8"
    return [text.decode(encoding, "replace").replace("\0", "").strip() for text in texts]
