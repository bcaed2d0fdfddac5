"""Notes, times and variations in a musician's words. Middle C is C4."""

from collections.abc import Sequence

from motivic.events import Cycle, Key, Variation
from motivic.tonality import C_MAJOR, Tonality
from motivic_stream.text import printable

PADS = {
    pitch: name
    for name, pitches in {
        "kick": (35, 36),
        "snare": (37, 38, 40),
        "clap": (39,),
        "tom": (41, 43, 45, 47, 48, 50),
        "hi-hat": (22, 26, 42, 44, 46),  # electronic kits send 22 and 26 for its edge
        "crash": (49, 52, 55, 57),
        "ride": (51, 53, 59),
    }.items()
    for pitch in pitches
}
INTERVALS = (
    *("a semitone", "a tone", "a minor third", "a major third", "a fourth", "a tritone"),
    *("a fifth", "a minor sixth", "a major sixth", "a minor seventh", "a major seventh"),
    "an octave",
)
NOTICEABLE_TEMPO = 1.15


def note_names(pitches: Sequence[int], key: Tonality, drum: bool = False, limit: int = 16) -> str:
    if drum:
        names = [PADS.get(pitch, f"pad-{pitch}") for pitch in pitches[:limit]]
    else:
        names = [key.spell(pitch) + str(key.octave(pitch)) for pitch in pitches[:limit]]
    return " ".join(names) + (" ..." if len(pitches) > limit else "")


def tonality(key: Key | None) -> Tonality:
    return Tonality(key.tonic, key.mode == "minor") if key else C_MAJOR


def cycle_size(cycle: Cycle) -> str:
    return counted(cycle.period, "chord" if cycle.chords else "note")


def clock(seconds: float) -> str:
    """Such as 3:07.5, or 1:03:07.5."""
    minutes, tenths = divmod(round(seconds * 10), 600)
    hours, minutes = divmod(minutes, 60)
    return (f"{hours}:{minutes:02}" if hours else str(minutes)) + f":{tenths / 10:04.1f}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def motive_title(id: int, name: str | None) -> str:
    return f"Motive {id}" + (f' "{printable(name)}"' if name else "")


def section_title(id: int, name: str | None) -> str:
    return f"Section {id}" + (f' "{printable(name)}"' if name else "")


def letters(number: int) -> str:
    """A for 0, and after Z, AA."""
    return (letters(number // 26 - 1) if number >= 26 else "") + chr(ord("A") + number % 26)


def changes(variation: Variation) -> str:
    """How an occurrence differs from the first; empty if it hardly does."""
    said = []
    if size := abs(variation.transposition):
        interval = INTERVALS[size - 1] if size <= len(INTERVALS) else f"{size} semitones"
        said.append(f"{'up' if variation.transposition > 0 else 'down'} {interval}")
    if variation.tempo >= NOTICEABLE_TEMPO:
        said.append("faster")
    elif variation.tempo <= 1 / NOTICEABLE_TEMPO:
        said.append("slower")
    if added := variation.ornament:
        said.append(f"{counted(abs(added), 'note')} {'added' if added > 0 else 'left out'}")
    elif variation.similarity < 1:
        said.append("varied")
    return ", ".join(said)
