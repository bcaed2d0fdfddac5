"""The melodies that the phrase models learn from: three labelled sets, in many versions."""

import zlib
from collections.abc import Iterable, Iterator
from itertools import count, pairwise
from pathlib import Path
from random import Random
from typing import NamedTuple

from motivic import Config
from motivic.events import ignore
from motivic.harmony import Harmony
from motivic.lines import Lines
from motivic.moment import Moment
from motivic.note import Note
from motivic.rhythm import Clock, Rhythm
from motivic.stage import Stage
from training import corpus
from training.corpus import NoteName, Piece

FOLDS = 2
MEDLEY_PIECES = 5
INTERLUDE_SECONDS = 2.2
"""A song is cut into excerpts at a longer rest."""
END_OF_TIME = 1e9


class Melody(NamedTuple):
    """A melody as the phrase stage hears it. All versions of one piece are in the same fold."""

    kind: str
    fold: int
    notes: list[Note]
    starts: set[NoteName]


class MelodyNotes(Stage):
    """Stands where the phrase stage would, and keeps what reaches it on line 0."""

    def __init__(self) -> None:
        self.notes: list[Note] = []

    def hear(self, moment: Moment) -> None:
        self.notes += [note for note in moment.notes if note.line == 0]


def fold(piece: Piece) -> int:
    return zlib.crc32(piece["id"].encode()) % FOLDS


def heard(kind: str, piece: Piece) -> Melody:
    """Play a piece to the stages that come before the phrases."""
    config, melody = Config(), MelodyNotes()
    rhythm, harmony = Rhythm(Clock(ignore), ignore), Harmony(count(), ignore)
    stages = rhythm, harmony, Lines(config.lines, ignore), melody
    corpus.play(piece["notes"], stages, config).advance(END_OF_TIME)
    starts = {corpus.name(piece["notes"][i]) for i in piece["phrase_starts"]}
    return Melody(kind, fold(piece), melody.notes, starts)


def performed(piece: Piece, rng: Random) -> Piece:
    return piece | {"notes": corpus.perform(piece["notes"], rng.random())}


def paced(piece: Piece, rng: Random, paces: tuple[float, float] = (0.55, 1.1)) -> Piece:
    """Hymns are slow, and tunes like them are also sung at up to twice the speed."""
    pace = rng.uniform(*paces)
    return piece | {"notes": [[t * pace, span * pace, *rest] for t, span, *rest in piece["notes"]]}


def legato(piece: Piece, rng: Random) -> Piece:
    """None, half or all of the rests filled in, as by a pedal or by notation that omits breaths."""
    share, notes = rng.choice((0, 0.5, 1)), piece["notes"]
    held = [[a[0], b[0] - a[0], *a[2:]] if rng.random() < share else a for a, b in pairwise(notes)]
    return piece | {"notes": held + notes[-1:]}


def excerpts(piece: Piece) -> Iterator[Piece]:
    """A song's stretches between the accompanist's interludes."""
    notes, starts, cuts = piece["notes"], sorted({0, *piece["phrase_starts"]}), [0]
    for i in starts[1:]:
        rest, size = notes[i][0] - notes[i - 1][0] - notes[i - 1][1], i - cuts[-1]
        if (rest > INTERLUDE_SECONDS and size >= 24) or size > 100:
            cuts.append(i)
    for a, b in pairwise([*cuts, len(notes)]):
        if b - a >= 20:
            inside = [i - a for i in starts if a <= i < b]
            yield piece | {"notes": notes[a:b], "phrase_starts": inside}


def well_labelled(piece: Piece) -> bool:
    """The songs' labels come from a rule, which has failed where phrases are tiny or endless."""
    sizes = [b - a for a, b in pairwise([*piece["phrase_starts"], len(piece["notes"])])]
    return len(sizes) >= 3 and min(sizes) >= 5 and max(sizes) <= 17


def medleys(pieces: list[Piece], rng: Random) -> Iterator[Piece]:
    for part in range(FOLDS):
        chosen = [piece for piece in pieces if fold(piece) == part]
        rng.shuffle(chosen)
        for i in range(0, len(chosen), MEDLEY_PIECES):
            yield corpus.medley(chosen[i : i + MEDLEY_PIECES], rng)


def melodies(folder: Path) -> list[Melody]:
    """Every training melody, from the folder that holds the sets."""
    rng = Random(0)
    hymns, lieder, jazz = (
        corpus.read_set(folder / f"{name}.jsonl")
        for name in ("hymns-train", "lieder", "jazz-train")
    )
    songs = [excerpt for piece in lieder for excerpt in excerpts(piece)]
    clean = [song for song in songs if well_labelled(song)]
    rough = [song for song in songs if not well_labelled(song)][::7]
    contrasts = [paced(p, rng, (0.4, 1.3)) for p in hymns]
    kinds: dict[str, Iterable[Piece]] = {
        "hymns": hymns,
        "hymns paced": [paced(p, rng) for p in hymns],
        "hymns performed": [performed(paced(p, rng), rng) for p in hymns * 2],
        "hymns medley": medleys([paced(p, rng) for p in hymns], rng),
        "hymns medley performed": (performed(m, rng) for m in medleys(contrasts, rng)),
        "lieder": [legato(p, rng) for p in clean],
        "lieder performed": [performed(legato(p, rng), rng) for p in clean],
        "lieder rough": [performed(p, rng) for p in rough[::2]] + rough[1::2],
        "jazz": jazz,
        "jazz legato": [legato(p, rng) for p in jazz[::8]],
    }
    return [heard(kind, piece) for kind, pieces in kinds.items() for piece in pieces]
